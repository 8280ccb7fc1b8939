package io.stayput.keys;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Avro records, generic or generated. A logical type counts as the type that it is written as. */
final class AvroFormat extends Format {
  static Format create() {
    return new AvroFormat();
  }

  @Override
  Object field(Object parent, String name) {
    IndexedRecord record = (IndexedRecord) parent;
    Schema.Field field = record.getSchema().getField(name);
    if (field == null) {
      throw FieldException.missing(name);
    }
    return written(field, record.get(field.pos()));
  }

  private static Object written(Schema.Field field, @Nullable Object value) {
    if (value == null) {
      return Octets.NULL;
    }
    if (value instanceof Utf8) {
      Utf8 text = (Utf8) value;
      return new Octets(text.getBytes(), text.getByteLength());
    }
    if (value instanceof String
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Boolean
        || value instanceof Float
        || value instanceof Double) {
      return value;
    }
    if (value instanceof IndexedRecord || value instanceof CharSequence) {
      return value;
    }
    if (value instanceof GenericEnumSymbol) {
      // A generated enum renames the symbols that Java reserves.
      return value instanceof Enum
          ? ((GenericEnumSymbol<?>) value).getSchema().getEnumSymbols().get(ordinal(value))
          : value.toString();
    }
    if (value instanceof ByteBuffer) {
      return Octets.of((ByteBuffer) value);
    }
    if (value instanceof GenericFixed) {
      return new Octets(((GenericFixed) value).bytes());
    }
    return written(field, Logical.unconverted(field, value));
  }

  @SuppressWarnings("EnumOrdinal") // Avro writes a generated enum by its ordinal.
  private static int ordinal(Object symbol) {
    return ((Enum<?>) symbol).ordinal();
  }

  /** Undoes Avro's own conversions, which a deserializer may or may not have applied. */
  private static final class Logical {
    private static final GenericData MODEL = new GenericData();

    static {
      List.of(
              new Conversions.UUIDConversion(),
              new Conversions.DecimalConversion(),
              new TimeConversions.DateConversion(),
              new TimeConversions.TimeMillisConversion(),
              new TimeConversions.TimeMicrosConversion(),
              new TimeConversions.TimestampMillisConversion(),
              new TimeConversions.TimestampMicrosConversion(),
              new TimeConversions.LocalTimestampMillisConversion(),
              new TimeConversions.LocalTimestampMicrosConversion())
          .forEach(MODEL::addLogicalTypeConversion);
    }

    static Object unconverted(Schema.Field field, Object value) {
      Schema schema = field.schema();
      for (Schema branch : schema.isUnion() ? schema.getTypes() : List.of(schema)) {
        LogicalType type = branch.getLogicalType();
        Conversion<?> conversion =
            type == null ? null : MODEL.getConversionByClass(value.getClass(), type);
        if (conversion != null) {
          return Conversions.convertToRawType(value, branch, type, conversion);
        }
      }
      throw FieldException.unsupported(field.name(), value);
    }
  }
}
