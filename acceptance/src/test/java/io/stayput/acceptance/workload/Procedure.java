package io.stayput.acceptance.workload;

import io.stayput.StayputPartitioner;
import io.stayput.acceptance.workload.Scenario.Shape;
import io.stayput.placement.Layout;
import java.util.List;
import java.util.Map;

/** What an operator does to get an app from one shape to the next. */
public interface Procedure {
  /**
   * Takes a running, caught-up app through these shapes, telling {@link Run#reached} of each, and
   * leaves it running.
   *
   * @param nextRound writes the next round of input: call it once, during or after the resizes
   */
  void resize(Run run, List<Shape> shapes, Runnable nextRound);

  /** What producers need to write the topics with this prefix. Nothing, for Kafka's own layout. */
  default Map<String, Object> producerSettings(String prefix, Layout layout) {
    return layout.equals(Layout.parse("murmur2"))
        ? Map.of()
        : Map.of(
            "partitioner.class",
            StayputPartitioner.class.getName(),
            "stayput.layout." + prefix + "*",
            layout.toString());
  }

  /** Returns when the next input record is due. */
  default void pace() {}

  /** What the app needs beyond its scenario's traits. */
  default Map<String, Object> appSettings(String prefix, Layout layout) {
    return producerSettings(prefix, layout);
  }
}
