package io.stayput.resize.plan;

import io.stayput.placement.Layout;
import io.stayput.resize.Refusal;
import io.stayput.resize.state.Route;

/** A layout before and after a resize, each with {@code partitions=N}. */
public record Change(String from, String to) {
  static Change of(Layout from, int fromCount, Layout to, int toCount) {
    try {
      return new Change(
          from.withPartitions(fromCount).toString(),
          to.after(from, fromCount).withPartitions(toCount).toString());
    } catch (IllegalArgumentException e) {
      throw new Refusal("%s", e.getMessage());
    }
  }

  /** Whether asking for {@code target} leads to this change's layout. */
  public boolean leadsTo(Layout target) {
    try {
      return of(fromLayout(), fromCount(), target, toCount()).equals(this);
    } catch (Refusal e) {
      return false;
    }
  }

  public Layout fromLayout() {
    return Layout.parse(from);
  }

  public Layout toLayout() {
    return Layout.parse(to);
  }

  public int fromCount() {
    return fromLayout().partitions().orElseThrow();
  }

  public int toCount() {
    return toLayout().partitions().orElseThrow();
  }

  public Route route() {
    return new Route(fromLayout().placement(fromCount()), toLayout().placement(toCount()));
  }
}
