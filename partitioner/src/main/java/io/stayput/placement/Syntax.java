package io.stayput.placement;

/** What option values have in common. A refusal's message is the bare cause. */
final class Syntax {
  private static final int SHOWN = 200;

  private Syntax() {}

  static int number(String name, String text, int min, int max) {
    long number = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
    if (number < min || number > max) {
      throw refusal("%s must be a whole number from %s to %s, not '%s'", name, min, max, text);
    }
    return (int) number;
  }

  /** Keeps a message about a long layout readable. */
  static String shortened(Object text) {
    String whole = text.toString();
    return whole.length() <= SHOWN ? whole : whole.substring(0, SHOWN) + "...";
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  static IllegalArgumentException refusal(String format, Object... values) {
    return new IllegalArgumentException(String.format(format, values));
  }
}
