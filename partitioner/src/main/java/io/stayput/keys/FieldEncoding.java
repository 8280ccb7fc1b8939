package io.stayput.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.UUID;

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
    this.paths = fields.stream().map(field -> field.split("\\.", -1)).toArray(String[][]::new);
  }

  /** Returns the fields' values, with a zero byte between each two. */
  byte[] of(Object key) {
    if (paths.length == 1) {
      return value(key, 0);
    }
    byte[][] values = new byte[paths.length][];
    int length = paths.length - 1;
    for (int i = 0; i < paths.length; i++) {
      values[i] = value(key, i);
      length += values[i].length;
    }
    byte[] encoding = new byte[length];
    int at = 0;
    for (byte[] value : values) {
      System.arraycopy(value, 0, encoding, at, value.length);
      at += value.length + 1;
    }
    return encoding;
  }

  @SuppressWarnings("ReferenceEquality") // NULL is a marker.
  private byte[] value(Object key, int index) {
    Object value = key;
    for (String name : paths[index]) {
      if (value == Octets.NULL) {
        break;
      }
      Format format = Format.of(value);
      if (format == null) {
        throw new FieldException(
            "a " + value.getClass().getTypeName() + " has no field '" + name + "'");
      }
      value = format.field(value, name);
    }
    return value instanceof Octets
        ? ((Octets) value).bytes
        : text(fields.get(index), value).getBytes(UTF_8);
  }

  private static String text(String field, Object value) {
    if (value instanceof String
        || value instanceof Long
        || value instanceof Integer
        || value instanceof Boolean
        || value instanceof UUID
        || value instanceof Short
        || value instanceof Byte
        || value instanceof BigInteger
        || value instanceof Character
        || value instanceof CharSequence) {
      return value.toString();
    }
    if (value instanceof Double || value instanceof Float || value instanceof BigDecimal) {
      double number = ((Number) value).doubleValue();
      if (Math.abs(number) >= (value instanceof Float ? EXACT_FLOAT : EXACT_DOUBLE)
          || number != Math.rint(number)) {
        throw new FieldException(
            "field '" + field + "' is " + value + ", which is not exactly a whole number");
      }
      return Long.toString((long) number);
    }
    throw FieldException.unsupported(field, value);
  }

  @Override
  public String toString() {
    return "key=" + String.join(",", fields);
  }
}
