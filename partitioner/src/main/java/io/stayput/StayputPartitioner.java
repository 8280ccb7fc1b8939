package io.stayput;

import io.stayput.placement.Placement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.jspecify.annotations.Nullable;

/** Places each keyed record by its topic's layout. */
public final class StayputPartitioner implements Partitioner {
  private final Map<String, Placement> placements = new ConcurrentHashMap<>();
  private @Nullable LayoutConfig layouts;

  @Override
  public void configure(Map<String, ?> settings) {
    layouts = LayoutConfig.of(settings);
  }

  @Override
  public int partition(
      String topic,
      @Nullable Object key,
      byte @Nullable [] keyBytes,
      @Nullable Object value,
      byte @Nullable [] valueBytes,
      Cluster cluster) {
    LayoutConfig config = java.util.Objects.requireNonNull(layouts);
    int count = cluster.partitionsForTopic(topic).size();
    Placement placement =
        placements.computeIfAbsent(
            topic + ":" + count, unused -> config.layoutOf(topic).placement(count));
    return keyBytes == null
        ? ThreadLocalRandom.current().nextInt(placement.partitions())
        : placement.partition(keyBytes);
  }

  @Override
  public void close() {}
}
