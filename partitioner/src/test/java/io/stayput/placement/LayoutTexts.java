package io.stayput.placement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random layout texts: mostly grammatical, with values at and past every limit, or damaged. */
final class LayoutTexts {
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "007",
          "1023",
          "1024",
          "1025",
          "4096",
          "4097",
          "16383",
          "16384",
          "16385",
          "65535",
          "65536",
          "2147483646",
          "2147483647",
          "2147483648",
          "4294967297",
          "18446744073709551617",
          "-1",
          "+1",
          "1e3",
          "0x10",
          "1.5",
          "");

  /**
   * Other spaces, marks without width, other digits, letters that change case oddly, half a pair.
   */
  private static final List<String> ODD =
      List.of(
          "\u00a0",
          "\u2003",
          "\u2028",
          "\u200b",
          "\ufeff",
          "\u202e",
          "\u0663",
          "\uff11",
          "\u0130",
          "\u017f",
          "\u212a",
          "\ud83d",
          "\ud83d\ude00",
          "\0",
          "\u001b",
          "\n",
          "\t",
          " ",
          "=",
          ",",
          ":",
          "-",
          "/",
          "@",
          ".",
          "%",
          "%s",
          "'",
          "\\");

  private final Random random;

  LayoutTexts(Random random) {
    this.random = random;
  }

  String grammatical() {
    Algorithm algorithm = pick(List.of(Algorithm.values()));
    List<String> options = new ArrayList<>();
    for (Option option : Option.values()) {
      if (random.nextInt(algorithm.takes(option) ? 4 : 100) == 0) {
        options.add(" " + option.text() + "=" + value(algorithm, option));
      }
    }
    Collections.shuffle(options, random);
    return algorithm.text() + String.join("", options);
  }

  String damaged() {
    StringBuilder text = new StringBuilder(grammatical());
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int start = random.nextInt(text.length() + 1);
      int end = Math.min(text.length(), start + random.nextInt(4));
      String piece = text.substring(start, end);
      List<Supplier<String>> changes =
          List.of(
              () -> "",
              () -> pick(ODD),
              () -> pick(ODD) + piece,
              () -> pick(NUMBERS),
              () -> piece.toUpperCase(Locale.ROOT),
              () -> piece.repeat(pick(List.of(2, 2, 300, 30_000))),
              () -> pick(ODD).repeat(pick(List.of(2, 101, 1_000))));
      text.replace(start, end, pick(changes).get());
    }
    return text.toString();
  }

  private String value(Algorithm algorithm, Option option) {
    switch (option) {
      case ADOPT:
        return pick(Layout.formulas()) + ":" + number(30);
      case KEY:
        return pick(List.of("id", "a.b,Größe", "skip:confluent", "SKIP:confluent-protobuf"));
      case SERVERS:
        boolean weighted = random.nextBoolean();
        return list(",", i -> "10.0.0." + i + ":11211" + (weighted ? "=" + number(100_000) : ""));
      case WEIGHTS:
        return weights();
      case HISTORY:
        return list("/", i -> number(30) + (random.nextBoolean() ? "" : "@" + weights()));
      case MAP:
        return algorithm == Algorithm.REDIS
            ? "0-99:" + number(4) + ",100-16383:" + number(4)
            : list(",", i -> range(i, 9_000) + ":" + number(8));
      case PIN:
        return list(
            ",", i -> pick(List.of("", "k", "a:b", "%00%fF", "~=")).repeat(i) + ":" + number(8));
      default:
        return number(40);
    }
  }

  private String weights() {
    List<String> weights = List.of("0", "0", "0.001", "0.50", "1", "1.000", "3", "999.999", "1000");
    boolean inTurn = random.nextBoolean();
    return list(",", i -> (inTurn ? "" : range(i, 3) + ":") + pick(weights));
  }

  private String range(int index, int width) {
    int first = index * width;
    return first + (random.nextBoolean() ? "" : "-" + (first + random.nextInt(width)));
  }

  private String list(String separator, IntFunction<String> entry) {
    return IntStream.rangeClosed(0, random.nextInt(5))
        .mapToObj(entry)
        .collect(Collectors.joining(separator));
  }

  private String number(int usualMost) {
    return random.nextInt(12) == 0 ? pick(NUMBERS) : String.valueOf(1 + random.nextInt(usualMost));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
