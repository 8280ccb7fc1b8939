package io.stayput;

import io.stayput.control.Follower;
import io.stayput.keys.KeyReader;
import java.util.Map;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * The producer plugin: places each keyed record by its topic's layout, and spreads records without
 * a key in whole batches.
 *
 * <pre>
 * partitioner.class=io.stayput.StayputPartitioner
 * stayput.layout.clicks=slots
 * stayput.layout.orders=slots adopt=murmur2:12
 * </pre>
 *
 * <p>It is thread-safe, and allocates only when the producer's metadata changes, or to read a key's
 * fields. It starts no thread, except to follow the control topic under {@code
 * stayput.layout=cluster}.
 */
public final class StayputPartitioner implements Partitioner {
  private @Nullable KeyReader keys;
  private @Nullable Routes routes;
  private @Nullable ClusterRoutes clusterRoutes;

  @Override
  public void configure(Map<String, ?> settings) {
    LayoutConfig layouts = LayoutConfig.of(settings);
    keys = new KeyReader(settings).start();
    routes = new Routes((topic, cluster) -> layouts.layoutOf(topic), new Batching(settings), keys);
    if (layouts.followsCluster() || Follower.offered().isPresent()) {
      clusterRoutes = new ClusterRoutes(settings, layouts, routes);
    }
  }

  @Override
  public int partition(
      String topic,
      @Nullable Object key,
      byte @Nullable [] keyBytes,
      @Nullable Object value,
      byte @Nullable [] valueBytes,
      Cluster cluster) {
    return clusterRoutes == null
        ? place(routes().of(topic, cluster), key, keyBytes, valueBytes)
        : place(
            clusterRoutes.of(topic, cluster), key, clusterRoutes.placedKey(keyBytes), valueBytes);
  }

  private static int place(
      Route route, @Nullable Object key, byte @Nullable [] keyBytes, byte @Nullable [] valueBytes) {
    return keyBytes != null
        ? route.partition(key, keyBytes)
        : route.keyless().next(valueBytes == null ? 0 : valueBytes.length);
  }

  /**
   * Clients before 4.0 call this when a record needs a new batch, and then ask for its partition a
   * second time. It overrides a method that only their {@code Partitioner} has.
   */
  public void onNewBatch(String topic, Cluster cluster, int previousPartition) {
    Route route =
        clusterRoutes == null ? routes().of(topic, cluster) : clusterRoutes.of(topic, cluster);
    route.keyless().expectRepeat(previousPartition);
  }

  private Routes routes() {
    if (routes == null) {
      throw new IllegalStateException("StayputPartitioner has no settings: call configure first.");
    }
    return routes;
  }

  @Override
  public void close() {
    if (clusterRoutes != null) {
      clusterRoutes.close();
    }
    if (keys != null) {
      keys.close();
    }
  }
}
