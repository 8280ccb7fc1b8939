package io.stayput.placement;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads {@code ALGORITHM [option=value ...]}. Each refusal gives its cause and an example. */
final class LayoutParser {
  private static final String EXAMPLE = Option.ADOPT.example();

  private final String text;

  private LayoutParser(String text) {
    this.text = text;
  }

  static Layout parse(String text) {
    return new LayoutParser(text.strip()).layout();
  }

  private Layout layout() {
    String[] words = text.split("\\s+", -1);
    Algorithm algorithm = algorithm(words[0]);
    Options options = Options.NONE;
    Set<Option> seen = EnumSet.noneOf(Option.class);
    for (int i = 1; i < words.length; i++) {
      String[] parts = words[i].split("=", 2);
      if (parts.length < 2) {
        throw refusal("'" + words[i] + "' is not option=value (no spaces at '=')", EXAMPLE);
      }
      Option option = option(parts[0]);
      if (!seen.add(option)) {
        throw refusal(option.text() + " is given twice", option.example());
      }
      try {
        options = options.with(option, value(algorithm, option, parts[1]));
      } catch (IllegalArgumentException e) {
        throw refusal(String.valueOf(e.getMessage()), option.example());
      }
    }
    checkTogether(algorithm, options);
    return new Layout(algorithm, options);
  }

  /** Throws an IllegalArgumentException whose message is the bare cause. */
  private static @Nullable Object value(Algorithm algorithm, Option option, String value) {
    algorithm.checkTakes(option);
    switch (option) {
      case VNODES:
        int vnodes = Syntax.number("vnodes", value, 1, Ring.MAX_VNODES);
        return vnodes == Ring.DEFAULT_VNODES ? null : vnodes;
      case ADOPT:
        return Adoption.parse(value);
      case KEY:
        return KeyPart.parse(value);
      case PARTITIONS:
        return Syntax.number("partitions", value, 1, Integer.MAX_VALUE);
    }
    throw new AssertionError(option);
  }

  private void checkTogether(Algorithm algorithm, Options options) {
    if (options.has(Option.KEY) && options.has(Option.ADOPT)) {
      throw refusal(
          "adopt keeps keys where their whole bytes put them, so it cannot go with key; move an"
              + " existing topic with 'stayput resize --to-layout'",
          Option.KEY.example());
    }
    int largest =
        Math.max(options.partitions().orElse(1), options.adoption().map(Adoption::count).orElse(1));
    int limit = algorithm.maxPartitions(options);
    if (largest > limit) {
      throw refusal("it takes at most " + limit + " partitions, while jump has no limit", "jump");
    }
  }

  private Algorithm algorithm(String name) {
    String cause = name.isEmpty() ? "it is empty" : "unknown algorithm '" + name + "'";
    String choices = String.join(", ", Layout.algorithms());
    return Algorithm.named(name)
        .orElseThrow(() -> refusal(cause + "; start with one of " + choices, EXAMPLE));
  }

  private Option option(String name) {
    String choices =
        Arrays.stream(Option.values()).map(Option::text).sorted().collect(Collectors.joining(", "));
    return Option.named(name)
        .orElseThrow(
            () -> refusal("unknown option '" + name + "'; the options are " + choices, EXAMPLE));
  }

  private IllegalArgumentException refusal(String cause, String example) {
    return new IllegalArgumentException(
        "Invalid layout '" + Syntax.shortened(text) + "': " + cause + ". Example: " + example);
  }
}
