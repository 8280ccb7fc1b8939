package io.stayput.placement;

import java.util.Arrays;
import java.util.regex.Pattern;

/** What option values have in common. A refusal's message is the bare cause. */
final class Syntax {
  private static final int SHOWN = 200;

  /** Control and format characters, half a surrogate pair, and spaces other than the plain one. */
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");

  private Syntax() {}

  static int number(String name, String text, int min, int max) {
    long number = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
    if (number < min || number > max) {
      throw refusal("%s must be a whole number from %s to %s, not '%s'", name, min, max, text);
    }
    return (int) number;
  }

  /** Returns the start of a user's text for a message, with what cannot be seen spelled out. */
  static String shown(Object text) {
    String whole = text.toString();
    StringBuilder shown = new StringBuilder();
    for (int at = 0; at < whole.length(); at = whole.offsetByCodePoints(at, 1)) {
      if (shown.length() >= SHOWN) {
        return shown + "...";
      }
      String next = Character.toString(whole.codePointAt(at));
      shown.append(
          INVISIBLE.matcher(next).matches()
              ? String.format("\\u%04X", whole.codePointAt(at))
              : next);
    }
    return shown.toString();
  }

  /** Each value is {@link #shown}. */
  static IllegalArgumentException refusal(String format, Object... values) {
    return new IllegalArgumentException(
        String.format(format, Arrays.stream(values).map(Syntax::shown).toArray()));
  }
}
