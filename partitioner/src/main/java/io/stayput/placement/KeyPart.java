package io.stayput.placement;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The value of {@code key=}: which part of a key counts. */
final class KeyPart {
  private static final int MAX_FIELDS = 32;
  private static final int MAX_LENGTH = 1_000;
  private static final Pattern PATH =
      Pattern.compile("[\\p{L}\\p{N}_$@-]+(\\.[\\p{L}\\p{N}_$@-]+)*");

  private final String text;
  private final UnaryOperator<Placement> wrapper;

  private KeyPart(String text, UnaryOperator<Placement> wrapper) {
    this.text = text;
    this.wrapper = wrapper;
  }

  static KeyPart parse(String text) {
    String lowerCase = text.toLowerCase(Locale.ROOT);
    if (lowerCase.equals(Unframed.PLAIN) || lowerCase.equals(Unframed.PROTOBUF)) {
      return new KeyPart(lowerCase, inner -> new Unframed(inner, lowerCase));
    }
    List<String> fields = List.of(text.split(",", -1));
    if (fields.size() > MAX_FIELDS || text.length() > MAX_LENGTH) {
      throw Syntax.refusal("key takes at most %s fields in %s characters", MAX_FIELDS, MAX_LENGTH);
    }
    if (!fields.stream().allMatch(PATH.asMatchPredicate())) {
      throw Syntax.refusal(
          "key takes %s, %s, or field names with commas and no spaces between them, and dots for"
              + " nested fields",
          Unframed.PLAIN, Unframed.PROTOBUF);
    }
    if (new HashSet<>(fields).size() < fields.size()) {
      throw Syntax.refusal("key names a field twice");
    }
    return new KeyPart(text, inner -> new FieldPlacement(inner, fields));
  }

  /** Returns a placement that gives this part of each key to {@code inner}. */
  Placement before(Placement inner) {
    return wrapper.apply(inner);
  }

  @Override
  public String toString() {
    return text;
  }
}
