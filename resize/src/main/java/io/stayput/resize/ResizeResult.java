package io.stayput.resize;

import java.time.Duration;
import java.util.List;

/**
 * A finished resize.
 *
 * @param elapsed how long this run took
 * @param steps the phases of this run, in order; none if the resize was finished before
 */
public record ResizeResult(
    String from,
    String to,
    List<StoreMove> stores,
    Movement total,
    Duration elapsed,
    List<Step> steps,
    List<String> duties) {
  /** A phase, and when it began in epoch milliseconds. */
  public record Step(String phase, long startedAt, Duration duration) {}
}
