package io.stayput;

import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.jspecify.annotations.Nullable;

/** Finds a topic's route under the producer's current metadata. Thread-safe. */
@SuppressWarnings("ReferenceEquality") // Cluster.equals would compare all the metadata.
final class Routes {
  /*
   * A Cluster is immutable, and the producer passes the same one until its metadata changes. So a
   * route is checked once per Cluster, under the lock, and after that found with no lock and no
   * look at the metadata. Routes outlive a Cluster, because building a placement takes milliseconds,
   * and are dropped when the producer forgets their topic.
   */

  private final Layouts layouts;
  private final Batching batching;
  private final KeyReader keys;
  private final Map<String, Route> known = new HashMap<>();

  // Not volatile: Checked has only final fields, and a stale read merely leads to the lock.
  private Checked checked = new Checked(Cluster.empty());

  /** Where a topic's layout and partition count come from. */
  interface Layouts {
    Layout of(String topic, Cluster cluster);

    default int partitionCount(String topic, Cluster cluster) {
      return cluster.partitionsForTopic(topic).size();
    }
  }

  Routes(Layouts layouts, Batching batching, KeyReader keys) {
    this.layouts = layouts;
    this.batching = batching;
    this.keys = keys;
  }

  /** Routes by other layouts, which reuse those of these that still hold. */
  synchronized Routes with(Layouts others) {
    Routes next = new Routes(others, batching, keys);
    next.known.putAll(known);
    return next;
  }

  Route of(String topic, Cluster cluster) {
    Checked current = checked;
    Route route = current.cluster == cluster ? current.get(topic) : null;
    return route != null ? route : check(topic, cluster);
  }

  private synchronized Route check(String topic, Cluster cluster) {
    if (checked.cluster != cluster) {
      checked = new Checked(cluster);
      known.keySet().retainAll(cluster.topics());
    }
    Layout layout = layouts.of(topic, cluster);
    int count = layouts.partitionCount(topic, cluster);
    Route route = known.get(topic);
    if (route == null || !route.places(layout, count)) {
      Placement placement = placement(topic, layout, count);
      int[] inUse =
          IntStream.range(0, placement.partitions())
              .filter(each -> !layout.removes(each))
              .toArray();
      route =
          new Route(
              topic,
              layout,
              count,
              placement,
              keys,
              new KeylessTurns(batching, inUse, System::nanoTime));
      known.put(topic, route);
    }
    route
        .keyless()
        .setLed(
            cluster.availablePartitionsForTopic(topic).stream()
                .mapToInt(PartitionInfo::partition)
                .toArray());
    checked.put(route);
    return route;
  }

  /** Topics with the same layout and count share one table. */
  private Placement placement(String topic, Layout layout, int count) {
    for (Route other : known.values()) {
      if (other.places(layout, count)) {
        return other.placement();
      }
    }
    try {
      return layout.placement(count);
    } catch (IllegalArgumentException e) {
      throw new KafkaException("Cannot place records in topic " + topic + ". " + e.getMessage(), e);
    }
  }

  /** The routes that have been checked against one Cluster. */
  private static final class Checked {
    private static final int CELLS = 256;

    private final Cluster cluster;
    // The first topic to hash to a cell keeps it, which saves the map's pointer chasing.
    private final Route[] cells = new Route[CELLS];
    private final Map<String, Route> overflow = new ConcurrentHashMap<>();

    Checked(Cluster cluster) {
      this.cluster = cluster;
    }

    @Nullable Route get(String topic) {
      Route route = cells[topic.hashCode() & (CELLS - 1)];
      return route != null && route.topic().equals(topic) ? route : overflow.get(topic);
    }

    void put(Route route) {
      int cell = route.topic().hashCode() & (CELLS - 1);
      if (cells[cell] == null) {
        cells[cell] = route;
      } else {
        overflow.put(route.topic(), route);
      }
    }
  }
}
