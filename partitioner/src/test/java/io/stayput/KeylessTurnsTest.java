package io.stayput;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class KeylessTurnsTest {
  private static final int PARTITIONS = 6;

  private Duration now = Duration.ZERO;

  @ParameterizedTest
  @CsvSource({
    "16384, none, 100, 294",
    "16384, none, 6000, 4",
    "16384, none, 100000, 2",
    "16384, lz4, 6000, 42",
    "65536, none, 6000, 20",
    "0, none, 100, 2"
  })
  void eachRoundGivesEveryPartitionTwoWholeBatches(
      String batchSize, String compression, int valueBytes, int recordsPerTurn) {
    var turns = turns(Map.of("batch.size", batchSize, "compression.type", compression));

    for (int round = 0; round < 3; round++) {
      int[] visited = new int[PARTITIONS];
      for (int turn = 0; turn < PARTITIONS; turn++) {
        visited[turn] = turns.next(valueBytes);
        // A metadata refresh that changes nothing must not disturb the round.
        turns.setLed(new int[] {5, 4, 3, 2, 1, 0});
        assertThat(IntStream.range(1, recordsPerTurn).map(i -> turns.next(valueBytes)).toArray())
            .containsOnly(visited[turn]);
      }
      assertThat(visited).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5);
    }
  }

  @Test
  void slowProducerMovesOnAfterTwentyLingers() {
    var turns = turns(Map.of("linger.ms", 50));
    int first = turns.next(10);

    now = Duration.ofMillis(999);
    assertThat(turns.next(10)).isEqualTo(first);
    now = Duration.ofMillis(1001);
    assertThat(turns.next(10)).isNotEqualTo(first);
  }

  @Test
  void recordOfferedTwiceCountsOnce() {
    var turns = turns(Map.of());
    int[] load = new int[PARTITIONS];
    for (int record = 0; record < 2 * PARTITIONS; record++) {
      int partition = turns.next(100_000);
      turns.expectRepeat(partition);
      assertThat(turns.next(100_000)).isEqualTo(partition);
      load[partition]++;
    }
    assertThat(load).containsOnly(2);
  }

  @Test
  void batchesOpenedByKeyedRecordsCannotHoldATurnForEver() {
    var turns = turns(Map.of());
    int first = turns.next(100_000);
    int last = first;
    for (int record = 0; record < 4; record++) {
      turns.expectRepeat(last);
      last = turns.next(100_000);
    }
    assertThat(last).isNotEqualTo(first);
  }

  private KeylessTurns turns(Map<String, ?> settings) {
    var turns =
        new KeylessTurns(
            new Batching(settings), IntStream.range(0, PARTITIONS).toArray(), () -> now.toNanos());
    turns.setLed(IntStream.range(0, PARTITIONS).toArray());
    return turns;
  }
}
