package io.stayput.keys;

/** Why a key gave no encoding. It has no stack trace, because a caller may try another way. */
final class FieldException extends RuntimeException {
  /** {@code cause} continues the sentence "The key cannot be placed: ". */
  FieldException(String cause) {
    super(cause, null, false, false);
  }

  static FieldException missing(String name) {
    return new FieldException("it has no field '" + name + "'");
  }

  static FieldException unsupported(String name, Object value) {
    return new FieldException(
        "field '"
            + name
            + "' is a "
            + value.getClass().getName()
            + ", not text, a whole number or a boolean");
  }
}
