package io.stayput.acceptance.workload;

import io.stayput.acceptance.workload.Scenario.Shape;
import java.util.List;
import java.util.Map;

/**
 * All that a run showed.
 *
 * @param eventCounts how many events each key got
 * @param results in the order in which they were written
 * @param snapshots in the order in which they were taken
 */
public record Outcome(
    Scenario scenario,
    Map<String, Integer> eventCounts,
    List<Result> results,
    List<Snapshot> snapshots) {

  /** An output record. A result without a value is a delete. */
  public record Result(Feature feature, String key, String value, long timestamp) {}

  /** The stores of an app that had caught up with one round, and seen nothing of the next. */
  public record Snapshot(int round, Shape shape, List<StoreContents.Entry> entries) {}
}
