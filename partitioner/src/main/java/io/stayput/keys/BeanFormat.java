package io.stayput.keys;

import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import java.util.HashMap;
import java.util.Map;

/** One class of plain objects, whose fields have the names that Jackson writes them under. */
final class BeanFormat extends Format {
  private static final SerializationConfig JACKSON = new ObjectMapper().getSerializationConfig();

  private final Map<String, AnnotatedMember> properties = new HashMap<>();

  private BeanFormat(Class<?> type) {
    BeanDescription bean = JACKSON.introspect(JACKSON.constructType(type));
    if (bean.findJsonValueAccessor() != null || isWrittenItsOwnWay(bean.getClassInfo())) {
      return;
    }
    for (BeanPropertyDefinition property : bean.findProperties()) {
      AnnotatedMember accessor = property.getAccessor();
      if (accessor != null && !isWrittenItsOwnWay(accessor)) {
        accessor.fixAccess(true);
        properties.put(property.getName(), accessor);
      }
    }
  }

  static Format create(Class<?> type) {
    return new BeanFormat(type);
  }

  private static boolean isWrittenItsOwnWay(Annotated element) {
    AnnotationIntrospector annotations = JACKSON.getAnnotationIntrospector();
    return annotations.findSerializer(element) != null
        || annotations.findSerializationConverter(element) != null
        || annotations.findFormat(element) != null;
  }

  @Override
  Object field(Object parent, String name) {
    AnnotatedMember accessor = properties.get(name);
    if (accessor == null) {
      throw new FieldException(
          parent.getClass().getName() + " has no field '" + name + "' that is written as it is");
    }
    return present(name, accessor.getValue(parent));
  }
}
