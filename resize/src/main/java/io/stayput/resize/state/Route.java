package io.stayput.resize.state;

import io.stayput.keys.KeyReader;
import io.stayput.placement.Placement;

/** The placements of a store's keys before and after a resize. */
public record Route(Placement from, Placement to) {
  /** This route for one topic's keys. It stays equal unless a layout places by fields. */
  public Route bind(KeyReader keys, String topic) {
    return new Route(keys.bind(from, topic), keys.bind(to, topic));
  }
}
