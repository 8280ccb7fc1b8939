package io.stayput.placement;

import io.stayput.placement.Ranges.Range;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The value of {@code weights=}, in thousandths. A partition that it does not name weighs 1. */
final class Weights {
  static final Weights EQUAL = new Weights(Ranges.NONE);
  static final int ONE = 1_000;

  private static final int MAX = 1_000 * ONE;
  private static final int DECIMALS = 3;
  private static final String NOUN = "partition";

  private final Ranges ranges;

  private Weights(Ranges ranges) {
    this.ranges = ranges.withValues(weight -> weight != ONE);
  }

  /** Reads {@code 2:1.5,4-7:0}, or every weight in turn, as in {@code 1,1,1.5}. */
  static Weights parse(String text) {
    if (text.contains(":")) {
      return new Weights(Ranges.parse(text, NOUN, Algorithm.MAX_PARTITIONS, Weights::thousandths));
    }
    List<Range> inTurn = new ArrayList<>();
    for (String weight : text.split(",", -1)) {
      inTurn.add(new Range(inTurn.size(), inTurn.size(), thousandths(weight)));
    }
    if (inTurn.size() > Algorithm.MAX_PARTITIONS) {
      throw Syntax.refusal("it has more than %s weights", Algorithm.MAX_PARTITIONS);
    }
    return new Weights(Ranges.of(inTurn, NOUN));
  }

  private static int thousandths(String text) {
    if (text.matches("[0-9]{1,4}(\\.[0-9]{1,3})?")) {
      int weight = new BigDecimal(text).movePointRight(DECIMALS).intValueExact();
      if (weight <= MAX) {
        return weight;
      }
    }
    throw Syntax.refusal(
        "a weight must be from 0 to %s with at most %s decimals, not '%s'",
        MAX / ONE, DECIMALS, text);
  }

  int of(int partition) {
    return ranges.valueAt(partition, ONE);
  }

  boolean areAllZero(int partitions) {
    return IntStream.range(0, partitions).allMatch(partition -> of(partition) == 0);
  }

  @Override
  public String toString() {
    return ranges.text(
        weight -> BigDecimal.valueOf(weight, DECIMALS).stripTrailingZeros().toPlainString());
  }
}
