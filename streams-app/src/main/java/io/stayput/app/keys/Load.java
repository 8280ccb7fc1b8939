package io.stayput.app.keys;

import java.util.Arrays;
import java.util.List;

/**
 * A quantity's spread over the partitions.
 *
 * @param balance the largest over the mean: 1 is even
 */
public record Load(List<Long> perPartition, double balance) {
  public static Load of(long[] amounts) {
    var summary = Arrays.stream(amounts).summaryStatistics();
    double balance = summary.getSum() == 0 ? 1 : summary.getMax() / summary.getAverage();
    return new Load(Arrays.stream(amounts).boxed().toList(), balance);
  }
}
