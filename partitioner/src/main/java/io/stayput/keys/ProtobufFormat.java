package io.stayput.keys;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.MessageOrBuilder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Protobuf messages, generated or dynamic. A field that is not set has its default value. */
final class ProtobufFormat extends Format {
  /** Protobuf's own look-up builds a string each time. */
  private final Map<String, FieldDescriptor> lastFound = new ConcurrentHashMap<>();

  static Format create() {
    return new ProtobufFormat();
  }

  @Override
  Object field(Object parent, String name) {
    MessageOrBuilder message = (MessageOrBuilder) parent;
    FieldDescriptor field = find(message.getDescriptorForType(), name);
    Object value = message.getField(field);
    if (field.isRepeated()) {
      throw new FieldException("field '" + name + "' is repeated");
    }
    switch (field.getType()) {
      case UINT32:
      case FIXED32:
        return Integer.toUnsignedLong((Integer) value);
      case UINT64:
      case FIXED64:
        return Long.toUnsignedString((Long) value);
      case ENUM:
        // Only the number is written, and a name may change.
        return ((EnumValueDescriptor) value).getNumber();
      case BYTES:
        return new Octets(((ByteString) value).toByteArray());
      default:
        return value;
    }
  }

  private FieldDescriptor find(Descriptor type, String name) {
    FieldDescriptor field = lastFound.get(name);
    if (field == null || !field.getContainingType().equals(type)) {
      field = type.findFieldByName(name);
      if (field == null) {
        throw FieldException.missing(name);
      }
      lastFound.put(name, field);
    }
    return field;
  }
}
