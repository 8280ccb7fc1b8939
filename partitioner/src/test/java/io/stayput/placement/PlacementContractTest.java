package io.stayput.placement;

import static io.stayput.placement.Keys.EVERY_LENGTH;
import static io.stayput.placement.Keys.SEQUENTIAL;
import static io.stayput.placement.Keys.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every algorithm promises, plain and adopting. A new algorithm is included by its name. */
final class PlacementContractTest {
  private static final int ADOPTED_AT = 12;
  private static final int[][] GROWTHS = {
    {1, 2}, {4, 5}, {8, 12}, {8, 16}, {12, 13}, {12, 16}, {16, 48}, {100, 150}, {500, 1000}
  };

  static Stream<Layout> all() {
    return Stream.concat(plain(), adopted());
  }

  static Stream<Layout> consistent() {
    return all().filter(Layout::isConsistent);
  }

  private static Stream<Layout> plain() {
    return Layout.algorithms().stream().map(Layout::parse);
  }

  private static Stream<Layout> adopted() {
    return plain()
        .filter(Layout::canAdopt)
        .flatMap(layout -> formulas().map(formula -> layout.adopting(formula, ADOPTED_AT)));
  }

  static Stream<Layout> withOptions() {
    return Stream.of(
            "slots weights=0:0,2:3,13:0.5 history=12/5@1:2 map=7-900:1 pin=:0,customer-1:1",
            "ring weights=0:0,2:3,13:0.5",
            "rendezvous weights=0:0,2:3,13:0.5",
            "jump adopt=murmur2:12 pin=:0,customer-1:1")
        .map(Layout::parse);
  }

  @ParameterizedTest
  @MethodSource("withOptions")
  void optionsKeepGrowthConsistent(Layout layout) {
    assertThat(layout.isConsistent()).isTrue();
    int[] before = placed(EVERY_LENGTH, layout.placement(2));
    for (int added = 2; added < 20; added++) {
      int[] after = placed(EVERY_LENGTH, layout.placement(added + 1));
      for (int i = 0; i < before.length; i++) {
        assertThat(after[i] == before[i] || after[i] == added).isTrue();
      }
      assertThat(after).contains(added);
      before = after;
    }
  }

  static Stream<Layout> formulas() {
    return Layout.formulas().stream().map(Layout::parse);
  }

  @ParameterizedTest
  @MethodSource("consistent")
  void growthMovesTheMinimumAndOnlyToAddedPartitions(Layout layout) {
    for (int[] growth : GROWTHS) {
      int from = growth[0];
      int to = growth[1];
      int[] before = placed(SEQUENTIAL, layout.placement(from));
      int[] after = placed(SEQUENTIAL, layout.placement(to));
      int moved = 0;
      int betweenOld = 0;
      for (int i = 0; i < before.length; i++) {
        moved += before[i] != after[i] ? 1 : 0;
        betweenOld += before[i] != after[i] && after[i] < from ? 1 : 0;
      }
      double minimum = (to - from) / (double) to;
      double error = relativeError(layout, minimum * before.length, to - from);
      assertThat(betweenOld).as("%s to %s", from, to).isZero();
      assertThat(moved / (double) before.length)
          .as("%s to %s", from, to)
          .isCloseTo(minimum, within(4 * error * minimum));
    }
  }

  @ParameterizedTest
  @MethodSource("all")
  void keysSpreadEvenly(Layout layout) {
    for (int count : new int[] {1, 5, 12, 16, 100}) {
      int[] load = new int[count];
      Arrays.stream(placed(SEQUENTIAL, layout.placement(count))).forEach(each -> load[each]++);
      double mean = SEQUENTIAL.size() / (double) count;
      double deviation =
          Math.sqrt(Arrays.stream(load).mapToDouble(n -> Math.pow(n / mean - 1, 2)).sum() / count);
      assertThat(deviation).as("at %s", count).isLessThan(2 * relativeError(layout, mean, 1));
    }
  }

  /** The standard error of some partitions' share: from sampling keys, and a ring's own. */
  private static double relativeError(Layout layout, double keys, int partitions) {
    String text = layout.toString();
    double perNode = text.startsWith("ring") ? 1 / 256.0 : text.equals("ketama") ? 1 / 160.0 : 0;
    return Math.sqrt(1 / keys + perNode / partitions);
  }

  @ParameterizedTest
  @MethodSource("formulas")
  void adoptionMovesNoKeyAndShrinkingOnlyThoseOfRemovedPartitions(Layout formula) {
    int[] original = placed(EVERY_LENGTH, formula.placement(ADOPTED_AT));
    plain()
        .filter(Layout::canAdopt)
        .map(layout -> layout.adopting(formula, ADOPTED_AT))
        .forEach(
            layout -> {
              assertThat(placed(EVERY_LENGTH, layout.placement(ADOPTED_AT))).isEqualTo(original);
              int[] shrunk = placed(EVERY_LENGTH, layout.placement(8));
              for (int i = 0; i < original.length; i++) {
                assertThat(original[i] >= 8 || shrunk[i] == original[i]).isTrue();
              }
            });
  }

  @ParameterizedTest
  @MethodSource({"all", "withOptions"})
  void partitionsOptionUsesOnlyTheFirstPartitions(Layout layout) {
    Placement limited = layout.withPartitions(8).placement(20);

    assertThat(limited.partitions()).isEqualTo(8);
    assertThat(placed(EVERY_LENGTH, limited)).isEqualTo(placed(EVERY_LENGTH, layout.placement(8)));
  }

  @ParameterizedTest
  @MethodSource({"all", "withOptions"})
  void sliceIsPlacedLikeItsCopy(Layout layout) {
    Placement placement = layout.placement(37);
    for (byte[] key : EVERY_LENGTH) {
      byte[] framed = new byte[key.length + 12];
      Arrays.fill(framed, (byte) 0xa5);
      System.arraycopy(key, 0, framed, 3, key.length);
      assertThat(placement.partition(framed, 3, key.length)).isEqualTo(placement.partition(key));
    }
    assertThatThrownBy(() -> placement.partition(new byte[4], 2, -1))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @ParameterizedTest
  @MethodSource("all")
  void threadsShareOnePlacement(Layout layout) throws Exception {
    int[] expected = placed(SEQUENTIAL, layout.placement(37));
    Placement shared = layout.placement(37);
    Callable<int[]> placeAll = () -> placed(SEQUENTIAL, shared);
    var threads = Executors.newFixedThreadPool(4);
    try {
      for (var answers : threads.invokeAll(Collections.nCopies(4, placeAll))) {
        assertThat(answers.get()).isEqualTo(expected);
      }
    } finally {
      threads.shutdown();
    }
  }
}
