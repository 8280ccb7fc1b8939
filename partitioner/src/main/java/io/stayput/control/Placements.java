package io.stayput.control;

import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The placements of layouts with {@code partitions=N}, each built once. Thread-safe. */
public final class Placements {
  private final Map<Layout, Placement> built = new ConcurrentHashMap<>();
  private final KeyReader keys;

  public Placements(KeyReader keys) {
    this.keys = keys;
  }

  /** Returns one that takes the serialized keys of {@code topic}. */
  public Placement of(Layout layout, String topic) {
    return keys.bind(
        built.computeIfAbsent(layout, it -> it.placement(it.partitions().orElseThrow())), topic);
  }
}
