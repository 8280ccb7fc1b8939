package io.stayput;

import io.stayput.placement.Layout;
import io.stayput.placement.Placement;

/** Where one topic's records go, with a key and without, while its partition count holds. */
final class Route {
  private final String topic;
  private final Layout layout;
  private final int partitionCount;
  private final Placement placement;
  private final KeylessTurns keyless;

  Route(
      String topic, Layout layout, int partitionCount, Placement placement, KeylessTurns keyless) {
    this.topic = topic;
    this.layout = layout;
    this.partitionCount = partitionCount;
    this.placement = placement;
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

  KeylessTurns keyless() {
    return keyless;
  }
}
