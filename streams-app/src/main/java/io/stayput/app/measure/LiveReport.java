package io.stayput.app.measure;

import io.stayput.resize.ResizeResult;
import io.stayput.resize.StoreMove;
import java.time.Duration;
import java.util.List;

/**
 * Everything that a measurement under load observed.
 *
 * @param rate the events sent each second
 */
public record LiveReport(
    Workload.Summary workload, int from, int to, int rate, List<Resize> resizes) {

  /** Whether every stored value was right after every resize. */
  public boolean exact() {
    return resizes.stream().allMatch(resize -> resize.wrongValues() == 0);
  }

  /**
   * One layout's resize. A delay runs from when an event was due until it is in both stores.
   *
   * @param resizeSeconds the engine's whole run, for most of which the app goes on
   * @param usualDelayMillis the median of the last whole second before the resize
   * @param worstDelayMillis the longest of any event, from the second in which the resize began
   * @param events how many were sent at the steady rate
   * @param flows each store's keys by their partition before and after
   * @param steps the engine's phases
   * @param series from before the resize until after the app has caught up
   */
  public record Resize(
      String layout,
      long keys,
      long movedKeys,
      Duration resizeSeconds,
      long usualDelayMillis,
      long worstDelayMillis,
      long events,
      long checkedValues,
      long wrongValues,
      List<StoreMove.Flow> flows,
      List<ResizeResult.Step> steps,
      List<Second> series) {}
}
