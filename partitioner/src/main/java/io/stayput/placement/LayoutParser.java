package io.stayput.placement;

import static io.stayput.placement.Syntax.shown;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads {@code ALGORITHM [option=value ...]}. Each refusal gives its cause and an example. */
final class LayoutParser {
  /** Without {@code partitions=N}. A control record holds up to four layouts, in Kafka's 1 MB. */
  static final int MAX_LENGTH = 65_536;

  private static final String EXAMPLE = Option.ADOPT.example();

  private final String text;

  private LayoutParser(String text) {
    this.text = text;
  }

  static Layout parse(String text) {
    return new LayoutParser(text.strip()).layout();
  }

  private Layout layout() {
    // The canonical text may be the shorter, but not by this much.
    checkLength(text.length() / 4);
    String[] words = text.split("\\s+", -1);
    Algorithm algorithm = algorithm(words[0]);
    Options options = Options.NONE;
    Set<Option> seen = EnumSet.noneOf(Option.class);
    for (int i = 1; i < words.length; i++) {
      String[] parts = words[i].split("=", 2);
      if (parts.length < 2) {
        throw refusal("'" + shown(words[i]) + "' is not option=value (no spaces at '=')", EXAMPLE);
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
    checkLength((algorithm.text() + options.with(Option.PARTITIONS, null)).length());
    checkTogether(algorithm, options);
    if (options.partitions().isPresent()) {
      Counts.check(algorithm, options, options.partitions().getAsInt());
    }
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
      case SERVERS:
        return Servers.parse(value);
      case WEIGHTS:
        return Weights.parse(value);
      case HISTORY:
        return History.parse(value);
      case MAP:
        return algorithm == Algorithm.REDIS
            ? SlotMap.parse(value, Redis.SLOTS).requireAll(Redis.SLOTS)
            : SlotMap.parse(value, Slots.SLOTS);
      case PIN:
        return Pins.parse(value);
      case PARTITIONS:
        return Syntax.number("partitions", value, 1, Integer.MAX_VALUE);
    }
    throw new AssertionError(option);
  }

  private void checkLength(int length) {
    if (length > MAX_LENGTH) {
      throw refusal("it is longer than " + MAX_LENGTH + " characters", Option.PIN.example());
    }
  }

  private void checkTogether(Algorithm algorithm, Options options) {
    if (options.has(Option.KEY) && options.has(Option.ADOPT)) {
      throw refusal(
          "adopt keeps keys where their whole bytes put them, so it cannot go with key; move an"
              + " existing topic with 'stayput resize --to-layout'",
          Option.KEY.example());
    }
    for (Option option : List.of(Option.WEIGHTS, Option.HISTORY, Option.MAP)) {
      if (options.has(Option.ADOPT) && options.has(option)) {
        throw refusal(
            "adopt leaves every key where it is, so it cannot go with " + option.text(),
            "slots adopt=murmur2:12 pin=acme:3");
      }
    }
    int largest =
        Math.max(options.partitions().orElse(1), options.adoption().map(Adoption::count).orElse(1));
    int limit = algorithm.maxPartitions(options);
    if (Math.max(largest, options.partitionsNamed()) > limit) {
      throw refusal("it takes at most " + limit + " partitions, while jump has no limit", "jump");
    }
  }

  private Algorithm algorithm(String name) {
    String cause = name.isEmpty() ? "it is empty" : "unknown algorithm '" + shown(name) + "'";
    String choices = String.join(", ", Layout.algorithms());
    return Algorithm.named(name)
        .orElseThrow(() -> refusal(cause + "; start with one of " + choices, EXAMPLE));
  }

  private Option option(String name) {
    String choices =
        Arrays.stream(Option.values()).map(Option::text).sorted().collect(Collectors.joining(", "));
    return Option.named(name)
        .orElseThrow(
            () ->
                refusal(
                    "unknown option '" + shown(name) + "'; the options are " + choices, EXAMPLE));
  }

  private IllegalArgumentException refusal(String cause, String example) {
    return new IllegalArgumentException(
        "Invalid layout '" + shown(text) + "': " + cause + ". Example: " + example);
  }
}
