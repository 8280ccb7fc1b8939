package io.stayput.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The figures that the algorithms' papers give. */
final class PapersTest {
  /** Figure 2 of Lamping and Veach; 256 is not in it, and follows its 1/√n. */
  @ParameterizedTest
  @CsvSource({"1, 0.9979", "10, 0.3152", "100, 0.0997", "256, 0.0625", "1000, 0.0316"})
  void ringSpreadsAsPublished(int vnodes, double deviation) {
    int count = 2_000;
    var ring = new Ring(count, vnodes, Weights.EQUAL);
    double[] shares = new double[count];
    // An even sweep of the circle, which unlike random keys adds next to no noise.
    int steps = 1 << 25;
    for (long step = 0; step < steps; step++) {
      shares[ring.ownerOf(step << 39)] += (double) count / steps;
    }
    double measured = Math.sqrt(Arrays.stream(shares).map(it -> (it - 1) * (it - 1)).sum() / count);

    System.out.printf("ring vnodes=%s: standard deviation %.4f%n", vnodes, measured);
    assertThat(measured).isCloseTo(deviation, withinPercentage(8));
  }

  /** Table 1 of Eisenbud et al., with and without its second backend. */
  @Test
  void maglevFillsItsTableAsPublished() {
    assertThat(Maglev.fill(7, new int[] {3, 0, 3}, new int[] {4, 2, 1}))
        .isEqualTo(new char[] {1, 0, 1, 0, 2, 2, 0});
    assertThat(Maglev.fill(7, new int[] {3, 3}, new int[] {4, 1}))
        .isEqualTo(new char[] {0, 0, 0, 0, 1, 1, 1});
  }

  @ParameterizedTest
  @ValueSource(ints = {12, 100, 1000})
  void maglevMovesAFewKeysBetweenOldPartitions(int count) {
    Layout maglev = Layout.parse("maglev");
    int[] before = Keys.placed(Keys.SEQUENTIAL, maglev.placement(count));
    int[] after = Keys.placed(Keys.SEQUENTIAL, maglev.placement(count * 4 / 3));
    double between =
        IntStream.range(0, before.length)
                .filter(i -> before[i] != after[i] && after[i] < count)
                .count()
            / (double) before.length;

    System.out.printf("maglev from %s: %.4f move between old partitions%n", count, between);
    assertThat(maglev.isConsistent()).isFalse();
    assertThat(between).isStrictlyBetween(0.0, 0.05);
  }
}
