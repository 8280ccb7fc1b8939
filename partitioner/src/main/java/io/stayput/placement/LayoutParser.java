package io.stayput.placement;

import java.util.HashSet;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;

/** Reads {@code ALGORITHM [option=value ...]}. Each refusal gives its cause and an example. */
final class LayoutParser {
  private static final String ADOPT_EXAMPLE = "slots adopt=murmur2:12";
  private static final String VNODES_EXAMPLE = "ring vnodes=256";
  private static final String PARTITIONS_EXAMPLE = "slots partitions=8";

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
    int vnodes = Ring.DEFAULT_VNODES;
    Adoption adoption = null;
    OptionalInt partitions = OptionalInt.empty();

    Set<String> seen = new HashSet<>();
    for (int i = 1; i < words.length; i++) {
      String[] option = words[i].split("=", 2);
      if (option.length < 2) {
        throw refusal("'" + words[i] + "' is not option=value (no spaces at '=')", ADOPT_EXAMPLE);
      }
      String name = option[0].toLowerCase(Locale.ROOT);
      if (!seen.add(name)) {
        throw refusal(name + " is given twice", ADOPT_EXAMPLE);
      }
      switch (name) {
        case "adopt":
          adoption = adoption(algorithm, option[1]);
          break;
        case "partitions":
          partitions =
              OptionalInt.of(number(name, option[1], Integer.MAX_VALUE, PARTITIONS_EXAMPLE));
          break;
        case "vnodes":
          vnodes = vnodes(algorithm, option[1]);
          break;
        default:
          throw refusal(
              "unknown option '" + option[0] + "'; the options are adopt, partitions and vnodes",
              ADOPT_EXAMPLE);
      }
    }

    int largest = Math.max(partitions.orElse(1), adoption == null ? 1 : adoption.count());
    int limit = algorithm.maxPartitions(vnodes);
    if (largest > limit) {
      throw refusal("it takes at most " + limit + " partitions, while jump has no limit", "jump");
    }
    return new Layout(algorithm, vnodes, adoption, partitions);
  }

  private Algorithm algorithm(String name) {
    String cause = name.isEmpty() ? "it is empty" : "unknown algorithm '" + name + "'";
    String choices = String.join(", ", Layout.algorithms());
    return Algorithm.named(name)
        .orElseThrow(() -> refusal(cause + "; start with one of " + choices, ADOPT_EXAMPLE));
  }

  private Adoption adoption(Algorithm algorithm, String value) {
    if (algorithm.isFormula()) {
      throw refusal(
          algorithm.text() + " moves most keys on growth, so it cannot adopt a topic",
          ADOPT_EXAMPLE);
    }
    String[] parts = value.split(":", 2);
    if (parts.length < 2) {
      throw refusal(
          "adopt takes FORMULA:COUNT, with the topic's partition count today", ADOPT_EXAMPLE);
    }
    String choices = String.join(", ", Layout.formulas());
    Algorithm formula =
        Algorithm.named(parts[0])
            .filter(Algorithm::isFormula)
            .orElseThrow(
                () -> refusal("cannot adopt '" + parts[0] + "', only " + choices, ADOPT_EXAMPLE));
    return new Adoption(
        formula, number("the adopted count", parts[1], Integer.MAX_VALUE, ADOPT_EXAMPLE));
  }

  private int vnodes(Algorithm algorithm, String value) {
    if (algorithm != Algorithm.RING) {
      throw refusal("only ring has vnodes", VNODES_EXAMPLE);
    }
    return number("vnodes", value, Ring.MAX_VNODES, VNODES_EXAMPLE);
  }

  private int number(String name, String value, int max, String example) {
    long number = value.matches("[0-9]{1,18}") ? Long.parseLong(value) : 0;
    if (number < 1 || number > max) {
      throw refusal(
          name + " must be a whole number from 1 to " + max + ", not '" + value + "'", example);
    }
    return (int) number;
  }

  private IllegalArgumentException refusal(String cause, String example) {
    return new IllegalArgumentException(
        "Invalid layout '" + text + "': " + cause + ". Example: " + example);
  }
}
