package io.stayput.keys;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes fields out of one kind of object. */
abstract class Format {
  /* Only a library's own subclass names its types, and is loaded once a key has one of them. */
  private static final ClassValue<Optional<Format>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Optional<Format> computeValue(Class<?> type) {
          return Optional.ofNullable(choose(type));
        }
      };

  /**
   * Returns a field's value: a nested object, or what {@link FieldEncoding} encodes.
   *
   * @throws FieldException if there is no such field, or its serialized form is in doubt
   */
  abstract Object field(Object parent, String name);

  /** Returns null for an object that has no fields, such as a string or bytes. */
  static @Nullable Format of(Object object) {
    return BY_CLASS.get(object.getClass()).orElse(null);
  }

  private static @Nullable Format choose(Class<?> type) {
    if (isA(type, "org.apache.avro.generic.IndexedRecord")) {
      return AvroFormat.create();
    }
    if (isA(type, "com.google.protobuf.MessageOrBuilder")) {
      return ProtobufFormat.create();
    }
    if (isA(type, "com.fasterxml.jackson.databind.JsonNode")) {
      return JsonTreeFormat.create();
    }
    if (Map.class.isAssignableFrom(type)) {
      return new MapFormat();
    }
    boolean plain =
        type.isArray()
            || Enum.class.isAssignableFrom(type)
            || CharSequence.class.isAssignableFrom(type)
            || type == Octets.class
            || type.getName().startsWith("java.")
            || type.getName().startsWith("org.apache.kafka.");
    return plain || load("com.fasterxml.jackson.databind.ObjectMapper").isEmpty()
        ? null
        : BeanFormat.create(type);
  }

  private static boolean isA(Class<?> type, String name) {
    return load(name).filter(library -> library.isAssignableFrom(type)).isPresent();
  }

  private static Optional<Class<?>> load(String name) {
    try {
      return Optional.of(Class.forName(name, false, Format.class.getClassLoader()));
    } catch (ClassNotFoundException absent) {
      return Optional.empty();
    }
  }

  /** Some JSON writers keep a null field and some drop it, so neither may be given a partition. */
  static Object present(String name, @Nullable Object jsonValue) {
    if (jsonValue == null) {
      throw new FieldException("its field '" + name + "' is missing or null");
    }
    return jsonValue;
  }

  /** A JSON object, as a deserializer without a target class returns it. */
  private static final class MapFormat extends Format {
    @Override
    Object field(Object parent, String name) {
      return present(name, ((Map<?, ?>) parent).get(name));
    }
  }
}
