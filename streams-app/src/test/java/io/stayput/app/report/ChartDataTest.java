package io.stayput.app.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.app.keys.KeySample;
import io.stayput.app.keys.WeightedKey;
import io.stayput.app.simulate.Forecast;
import io.stayput.app.simulate.Simulation;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChartDataTest {
  private static final RingStates RING = RingStates.of(WeightedKey.of(KeySample.flights()));

  @Test
  void theRingsPositionsAreThoseOfTheLayout() {
    // With one virtual node each, five partitions own five arcs, one of which crosses the top.
    RingStates.State state = RING.states().get(0).get(4);
    assertThat(state.cells().replaceAll("(.)\\1+", "$1")).hasSize(6);

    // An arc may end inside a cell, so a key's owner may show only in the next one.
    String round = state.cells().repeat(3);
    for (int key = 0; key < RING.keys().size(); key++) {
      int cell = (int) ((1 + RING.keys().get(key).position()) * state.cells().length());
      assertThat(round.substring(cell - 1, cell + 2))
          .contains(state.keys().substring(key, key + 1));
    }
  }

  @Test
  void spreadFollowsOneOverTheRootOfTheVirtualNodes() {
    assertThat(Spread.measure())
        .hasSize(11)
        .allSatisfy(it -> assertThat(it.deviation() * Math.sqrt(it.vnodes())).isBetween(0.7, 1.3));
  }

  @Test
  void aLargeGridKeepsEveryKey() {
    Forecast.Outcome outcome =
        new Simulation(1_000, 1_001, List.of())
            .run("", WeightedKey.of(KeySample.synthetic(20_000)))
            .layouts()
            .get(0);

    FlowGrid grid = FlowGrid.of(outcome.flows().get(), 1_000, 1_001);

    assertThat(grid.cells()).hasSizeLessThanOrEqualTo(1_600);
    assertThat(grid.cells().stream().mapToLong(FlowGrid.Cell::moved).sum())
        .isEqualTo(outcome.movedKeys());
    assertThat(grid.before()).isEqualTo(outcome.keysBefore());
    assertThat(grid.after()).isEqualTo(outcome.keysAfter());
  }
}
