package io.stayput.placement;

import static io.stayput.placement.Keys.SEQUENTIAL;
import static io.stayput.placement.Keys.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class WeightsTest {
  private static final double[] CHOICES = {0, 0.25, 1, 1, 1.5, 4};

  @ParameterizedTest
  @ValueSource(strings = {"slots", "ring vnodes=4096", "rendezvous"})
  void sharesFollowTheWeights(String algorithm) {
    double[] weights = {0, 1, 2.5, 0, 0.5, 1, 5};
    int[] load = new int[weights.length];
    for (int owner : placed(SEQUENTIAL, weighted(algorithm, weights).placement(weights.length))) {
      load[owner]++;
    }

    for (int partition = 0; partition < weights.length; partition++) {
      double share = SEQUENTIAL.size() * weights[partition] / 10;
      assertThat((double) load[partition]).isCloseTo(share, within(0.07 * share));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"slots", "ring", "rendezvous"})
  void anyRunOfChangesMovesKeysOnlyToOrFromThePartitionThatChanged(String algorithm) {
    Random random = new Random(1);
    double[] weights = new double[16];
    Arrays.fill(weights, 1);
    int count = 8;
    Layout layout = Layout.parse(algorithm);
    int[] before = placed(Keys.EVERY_LENGTH, layout.placement(count));

    for (int step = 0; step < 40; step++) {
      int oldCount = count;
      int changed;
      boolean gains;
      if (random.nextBoolean()) {
        gains = count == 4 || (count < weights.length && random.nextBoolean());
        changed = gains ? count++ : --count;
      } else {
        changed = 1 + random.nextInt(count - 1);
        double weight = CHOICES[random.nextInt(CHOICES.length)];
        gains = weight > weights[changed];
        weights[changed] = weight;
      }
      layout = Layout.parse(weighted(algorithm, weights).after(layout, oldCount).toString());
      int[] after = placed(Keys.EVERY_LENGTH, layout.placement(count));

      for (int key = 0; key < after.length; key++) {
        assertThat(before[key] == after[key] || (gains ? after : before)[key] == changed)
            .as("%s", layout)
            .isTrue();
        assertThat(weights[after[key]]).isPositive();
      }
      before = after;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 12, 1000, Algorithm.MAX_PARTITIONS})
  void equalWeightsGiveTheTableOfPlainSlots(int count) {
    assertThat(History.NONE.owners(Weights.parse("0-16383:2"), count))
        .isEqualTo(Slots.evenOwners(count));
  }

  @Test
  void slotSharesAreExactWhateverTheHistory() {
    char[] owners = History.parse("7/3@0:9/20@1-2:0").owners(Weights.parse("1,0,2,5"), 4);

    int[] shares = new int[4];
    IntStream.range(0, owners.length).forEach(slot -> shares[owners[slot]]++);
    assertThat(shares).containsExactly(8_192, 0, 16_384, 40_960);
  }

  @Test
  void reweightingSlotsRecordsItsHistoryAndUndoingForgetsIt() {
    Layout plain = Layout.parse("slots");
    Layout heavier = Layout.parse("slots weights=3:2");
    Layout first = heavier.after(plain, 12);
    Layout second = Layout.parse("slots weights=3:2,5:0").after(first, 16);

    assertThat(first).hasToString("slots weights=3:2 history=12");
    assertThat(second).hasToString("slots weights=3:2,5:0 history=12/16@3:2");
    assertThat(heavier.after(first, 20)).isEqualTo(first);
    assertThat(heavier.after(second, 16)).isEqualTo(first);
    assertThat(plain.after(first, 12)).isEqualTo(plain);
    assertThat(first.after(second, 3)).isEqualTo(first);
    assertThat(heavier.after(Layout.parse("jump"), 12)).isEqualTo(heavier);
  }

  private static Layout weighted(String algorithm, double[] weights) {
    String text = Arrays.stream(weights).mapToObj(String::valueOf).collect(Collectors.joining(","));
    return Layout.parse(algorithm + " weights=" + text);
  }
}
