package io.stayput.keys;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Turns a key object into the bytes that are hashed. The result is a stored format. */
/*
 * Values are written as text, without names or types, so that widening a type changes nothing and
 * one string field places as that string does when it is a key by itself. Two keys may share an
 * encoding: they then share a partition, which is harmless.
 */
final class FieldEncoding {
  /** Beyond these, a float or double may hold another number than the one in its JSON text. */
  private static final double EXACT_FLOAT = 1 << 24;

  private static final double EXACT_DOUBLE = 1L << 53;

  private final List<String> fields;
  private final String[][] paths;

  FieldEncoding(List<String> fields) {
    this.fields = fields;
    this.paths = fields.stream().map(FieldEncoding::names).toArray(String[][]::new);
  }

  /** Jackson interns names, and equal references compare fastest. */
  private static String[] names(String field) {
    return Stream.of(field.split("\\.", -1)).map(String::intern).toArray(String[]::new);
  }

  /** Returns the fields' values, with a zero byte between each two. */
  Output of(Object key) {
    Output output = new Output();
    for (int i = 0; i < paths.length; i++) {
      if (i > 0) {
        output.addZeroByte();
      }
      write(fields.get(i), valueAt(paths[i], key), output);
    }
    return output;
  }

  @SuppressWarnings("ReferenceEquality") // NULL is a marker.
  private static Object valueAt(String[] path, Object key) {
    Object value = key;
    for (int i = 0; i < path.length && value != Octets.NULL; i++) {
      Format format = Format.of(value);
      if (format == null) {
        throw new FieldException(
            "a " + value.getClass().getTypeName() + " has no field '" + path[i] + "'");
      }
      value = format.field(value, path[i]);
    }
    return value;
  }

  private static void write(String field, Object value, Output output) {
    if (value instanceof String) {
      output.add((String) value);
    } else if (value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte) {
      output.add(((Number) value).longValue());
    } else if (value instanceof Octets) {
      output.add(((Octets) value).bytes, ((Octets) value).length);
    } else if (value instanceof Double || value instanceof Float || value instanceof BigDecimal) {
      output.add(whole(field, (Number) value));
    } else if (value instanceof Boolean
        || value instanceof UUID
        || value instanceof BigInteger
        || value instanceof Character
        || value instanceof CharSequence) {
      output.add(value.toString());
    } else {
      throw FieldException.unsupported(field, value);
    }
  }

  private static long whole(String field, Number value) {
    double number = value.doubleValue();
    if (Math.abs(number) >= (value instanceof Float ? EXACT_FLOAT : EXACT_DOUBLE)
        || number != Math.rint(number)) {
      throw new FieldException(
          "field '" + field + "' is " + value + ", which is not exactly a whole number");
    }
    return (long) number;
  }

  @Override
  public String toString() {
    return "key=" + String.join(",", fields);
  }
}
