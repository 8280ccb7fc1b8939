package io.stayput;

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
 * <p>It is thread-safe, starts no thread, and allocates only when the producer's metadata changes.
 */
public final class StayputPartitioner implements Partitioner {
  private @Nullable Routes routes;

  @Override
  public void configure(Map<String, ?> settings) {
    routes = new Routes(LayoutConfig.of(settings), new Batching(settings));
  }

  @Override
  public int partition(
      String topic,
      @Nullable Object key,
      byte @Nullable [] keyBytes,
      @Nullable Object value,
      byte @Nullable [] valueBytes,
      Cluster cluster) {
    Route route = routes().of(topic, cluster);
    return keyBytes != null
        ? route.placement().partition(keyBytes)
        : route.keyless().next(valueBytes == null ? 0 : valueBytes.length);
  }

  /**
   * Clients before 4.0 call this when a record needs a new batch, and then ask for its partition a
   * second time. It overrides a method that only their {@code Partitioner} has.
   */
  public void onNewBatch(String topic, Cluster cluster, int previousPartition) {
    routes().of(topic, cluster).keyless().expectRepeat(previousPartition);
  }

  private Routes routes() {
    if (routes == null) {
      throw new IllegalStateException("StayputPartitioner has no settings: call configure first.");
    }
    return routes;
  }

  @Override
  public void close() {}
}
