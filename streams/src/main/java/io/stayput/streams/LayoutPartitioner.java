package io.stayput.streams;

import io.stayput.LayoutConfig;
import io.stayput.placement.Placement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.jspecify.annotations.Nullable;

/** Places a key by its topic's layout, and leaves a record without one to the producer. */
final class LayoutPartitioner<K, V> implements StreamPartitioner<K, V> {
  /** The bytes that decide a key's partition. */
  interface KeyBytes<K> {
    byte @Nullable [] of(String topic, Headers headers, K key);
  }

  private final LayoutConfig layouts;
  private final KeyBytes<K> keyBytes;
  private final Map<String, TopicPlacement> placements = new ConcurrentHashMap<>();

  LayoutPartitioner(LayoutConfig layouts, KeyBytes<K> keyBytes) {
    this.layouts = layouts;
    this.keyBytes = keyBytes;
  }

  /** What older releases of Kafka Streams call, 3.9 among them. */
  @Override
  @SuppressWarnings("removal")
  public Optional<Set<Integer>> partitions(
      String topic, @Nullable K key, @Nullable V value, int partitionCount) {
    return place(topic, key, List.of(), partitionCount);
  }

  @Override
  public Optional<Set<Integer>> partitions(
      String topic, @Nullable K key, @Nullable V value, Headers headers, int partitionCount) {
    return place(topic, key, headers, partitionCount);
  }

  /** Abstract in Kafka Streams 3.9, which never calls it beside {@code partitions}; gone in 4.0. */
  public @Nullable Integer partition(
      String topic, @Nullable K key, @Nullable V value, int partitionCount) {
    return partitions(topic, key, value, partitionCount).map(p -> p.iterator().next()).orElse(null);
  }

  private Optional<Set<Integer>> place(
      String topic, @Nullable K key, Iterable<Header> headers, int partitionCount) {
    byte[] bytes = key == null ? null : keyBytes.of(topic, copyOf(headers), key);
    return bytes == null
        ? Optional.empty()
        : Optional.of(Set.of(placement(topic, partitionCount).partition(bytes)));
  }

  private Placement placement(String topic, int partitionCount) {
    TopicPlacement known = placements.get(topic);
    if (known == null || known.partitionCount != partitionCount) {
      known = new TopicPlacement(partitionCount, layouts.layoutOf(topic).placement(partitionCount));
      placements.put(topic, known);
    }
    return known.placement;
  }

  /**
   * A serializer may add headers, and the sink will call it again. A record is the only public way
   * to make {@code Headers}.
   */
  private static Headers copyOf(Iterable<Header> headers) {
    Headers copy = new ProducerRecord<>("", null).headers();
    headers.forEach(copy::add);
    return copy;
  }

  private static final class TopicPlacement {
    final int partitionCount;
    final Placement placement;

    TopicPlacement(int partitionCount, Placement placement) {
      this.partitionCount = partitionCount;
      this.placement = placement;
    }
  }
}
