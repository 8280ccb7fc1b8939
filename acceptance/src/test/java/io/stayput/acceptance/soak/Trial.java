package io.stayput.acceptance.soak;

import io.stayput.acceptance.workload.Scenario;
import io.stayput.acceptance.workload.Scenario.Shape;
import java.util.List;

/**
 * All that a seed decides: an app, its resizes, and the faults in each.
 *
 * @param faults for each resize, in the order of their steps
 */
record Trial(long seed, Kind kind, Scenario scenario, List<List<Fault>> faults) {
  enum Kind {
    /** Stores of many kinds, exactly-once and live, compared with a control run. */
    LIVE_STORES,
    /** Counts under steady load, which may repeat events but not lose or reorder them. */
    AT_LEAST_ONCE_COUNTS,
    STOPPED_STORES,
    EXACTLY_ONCE_COUNTS;

    boolean isLive() {
      return this != STOPPED_STORES;
    }

    boolean counts() {
      return this == AT_LEAST_ONCE_COUNTS || this == EXACTLY_ONCE_COUNTS;
    }
  }

  List<Shape> shapes() {
    return scenario.resizes().stream().flatMap(List::stream).toList();
  }

  @Override
  public String toString() {
    return "Seed %d, %s: %s %s"
        .formatted(seed, kind, scenario, kind.counts() ? "" : scenario.features());
  }
}
