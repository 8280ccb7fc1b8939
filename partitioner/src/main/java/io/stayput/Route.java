package io.stayput;

import io.stayput.keys.KeyReader;
import io.stayput.keys.TopicKeys;
import io.stayput.placement.FieldPlacement;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import org.jspecify.annotations.Nullable;

/** Where one topic's records go, with a key and without, while its partition count holds. */
final class Route {
  private final String topic;
  private final Layout layout;
  private final int partitionCount;
  private final Placement placement;
  private final @Nullable TopicKeys byFields;
  private final KeylessTurns keyless;

  Route(
      String topic,
      Layout layout,
      int partitionCount,
      Placement placement,
      KeyReader keys,
      KeylessTurns keyless) {
    this.topic = topic;
    this.layout = layout;
    this.partitionCount = partitionCount;
    this.placement = placement;
    this.byFields =
        placement instanceof FieldPlacement ? keys.keysOf((FieldPlacement) placement, topic) : null;
    this.keyless = keyless;
  }

  String topic() {
    return topic;
  }

  boolean places(Layout layout, int partitionCount) {
    return this.partitionCount == partitionCount && this.layout.equals(layout);
  }

  Placement placement() {
    return placement;
  }

  int partition(@Nullable Object key, byte[] keyBytes) {
    return byFields == null ? placement.partition(keyBytes) : byFields.partition(key, keyBytes);
  }

  KeylessTurns keyless() {
    return keyless;
  }
}
