package io.stayput.app.report;

import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How unevenly a ring spreads keys.
 *
 * @param deviation the standard deviation of the partitions' keys, over their mean
 */
record Spread(int vnodes, double deviation) {
  static final int PARTITIONS = 50;

  /** Enough that their own scatter, 1%, hardly shows beside the ring's 3% at its most even. */
  private static final int KEYS = 500_000;

  /** Measures rings of 1, 2, 4 and so on up to 1,024 virtual nodes. */
  static List<Spread> measure() {
    return IntStream.rangeClosed(0, 10).mapToObj(power -> measure(1 << power)).toList();
  }

  private static Spread measure(int vnodes) {
    Placement ring = Layout.parse("ring vnodes=" + vnodes).placement(PARTITIONS);
    long[] keys = new long[PARTITIONS];
    ByteBuffer key = ByteBuffer.allocate(Integer.BYTES);
    for (int i = 0; i < KEYS; i++) {
      keys[ring.partition(key.putInt(0, i).array())]++;
    }
    double mean = (double) KEYS / PARTITIONS;
    double squares = Arrays.stream(keys).mapToDouble(count -> Math.pow(count / mean - 1, 2)).sum();
    return new Spread(vnodes, Math.sqrt(squares / PARTITIONS));
  }
}
