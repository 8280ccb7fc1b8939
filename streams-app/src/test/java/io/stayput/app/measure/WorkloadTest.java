package io.stayput.app.measure;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.app.keys.KeySample;
import io.stayput.app.measure.Traffic.Event;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WorkloadTest {
  @Test
  void everyFlightIsPlayedInEventsOfUpToAHundred() {
    Workload flights = Workload.flights();

    assertThat(flights.events().stream().mapToLong(Event::count).sum()).isEqualTo(7_009_728);
    assertThat(flights.summary().recordsPerEvent()).isEqualTo(100);
    assertThat(flights.traffic().keyTotals(2L * flights.events().size()))
        .containsEntry("ABE-ATL", 2 * 853L);
    assertThat(flights.traffic().groupOf().apply("ABE-ATL")).isEqualTo("ATL");
  }

  @Test
  void anyFirstPartOfTheTrafficAddsUpToItsTotals() {
    Traffic traffic =
        Workload.of(new KeySample("few", Map.of("a", 3L, "b", 1L, "c", 2L), 0)).traffic();

    for (int events = 0; events < 20; events++) {
      assertThat(traffic.keyTotals(events))
          .isEqualTo(
              traffic.events(0, events).stream()
                  .collect(groupingBy(Event::key, summingLong(Event::count))));
    }
  }

  static LongStream seeds() {
    return LongStream.range(0, 12);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void scalingBoundsTheEventsAndChangesNoTotal(long seed) {
    Random random = new Random(seed);
    Map<String, Long> weights = new HashMap<>();
    for (int key = 0; key < 300; key++) {
      weights.put("key" + key, 1 + random.nextLong(1L << (4 * seed)));
    }

    Workload workload = Workload.of(new KeySample("random", weights, 0));

    Map<String, Long> played =
        workload.events().stream().collect(groupingBy(Event::key, summingLong(Event::count)));
    assertThat(played).isEqualTo(weights);
    assertThat(workload.events().size()).isLessThanOrEqualTo(100_000 + weights.size());
  }
}
