package io.stayput.resize.audit;

import io.stayput.placement.Layout;
import io.stayput.resize.audit.TopicSample.Sighting;
import io.stayput.resize.store.StoreKind;
import java.time.Duration;
import java.util.List;

/**
 * How well one layout explains a sample.
 *
 * @param kind how the keys were read
 * @param explained the sightings that lie where the layout puts them
 * @param history those that it explains at earlier partition counts, newest count first
 * @param chance that a sample placed by something else would fit some layout this well
 */
record Fit(
    Layout layout,
    StoreKind kind,
    List<Sighting> explained,
    List<Era> history,
    List<Sighting> unexplained,
    double chance) {
  /**
   * Records placed for fewer partitions.
   *
   * @param overlap how long they went on after the added partitions got their first record
   */
  record Era(Layout layout, List<Sighting> sightings, Duration overlap) {}

  boolean complete() {
    return unexplained.isEmpty();
  }

  boolean windowed() {
    return kind != StoreKind.KEY_VALUE;
  }

  int count() {
    return layout.partitions().orElseThrow();
  }

  static long newest(List<Sighting> sightings) {
    return sightings.stream().mapToLong(Sighting::newest).max().orElse(0);
  }
}
