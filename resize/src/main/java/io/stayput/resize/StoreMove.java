package io.stayput.resize;

import java.util.List;

/**
 * What a resize does to one store.
 *
 * @param topic its changelog, or a compacted input whose records move
 * @param flows live entries by the partition they are in before and after
 */
public record StoreMove(String topic, String kind, Movement movement, List<Flow> flows) {
  /** Entries that go from one partition to another, or stay if the two are equal. */
  public record Flow(int from, int to, long keys) {}
}
