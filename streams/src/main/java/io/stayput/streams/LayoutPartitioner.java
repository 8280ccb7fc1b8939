package io.stayput.streams;

import io.stayput.LayoutConfig;
import io.stayput.control.ControlView;
import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.jspecify.annotations.Nullable;

/** Places a key by its topic's layout, and leaves a record without one to the producer. */
final class LayoutPartitioner<K, V> implements StreamPartitioner<K, V> {
  /** The bytes that decide a key's partition. */
  interface KeyBytes<K> {
    byte @Nullable [] of(String topic, Headers headers, K key);
  }

  /** The last key placed by a cluster's layout on this thread, with its topic. */
  private static final ThreadLocal<Map.Entry<String, byte[]>> PLACED = new ThreadLocal<>();

  private final LayoutConfig layouts;
  private final List<Object> cluster;
  private final KeyReader keys;
  private final KeyBytes<K> keyBytes;
  private final Map<String, TopicPlacement> placements = new ConcurrentHashMap<>();

  LayoutPartitioner(
      LayoutConfig layouts, List<Object> cluster, KeyReader keys, KeyBytes<K> keyBytes) {
    this.cluster = cluster;
    this.layouts = layouts;
    this.keys = keys;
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
    if (bytes == null) {
      return Optional.empty();
    }
    Layout layout = layouts.layoutOf(topic);
    int count = partitionCount;
    Instance instance = Instance.following(cluster);
    if (instance == null && layouts.followsCluster(topic)) {
      throw new StreamsException(
          "Under stayput.layout=cluster, stream partitioners need a running app that uses"
              + " StayputClientSupplier. Set default.client.supplier to it.");
    }
    if (instance != null) {
      layout = recorded(topic, instance).orElse(layout);
      count = layout.partitions().orElse(partitionCount);
      PLACED.set(Map.entry(topic, bytes));
    }
    return Optional.of(Set.of(placement(topic, layout, count).partition(bytes)));
  }

  /**
   * The bytes by which this thread has just placed a record of the topic under a cluster's layout.
   */
  static byte @Nullable [] takePlacedKey(String topic) {
    Map.Entry<String, byte[]> placed = PLACED.get();
    if (placed == null) {
      return null;
    }
    PLACED.set(null);
    return placed.getKey().equals(topic) ? placed.getValue() : null;
  }

  private static Optional<Layout> recorded(String topic, Instance instance) {
    ControlView view = instance.follower().current(Instance.PATIENCE);
    // Until the release, state is where the old layout put it.
    Layout before = view.signal().isFinished() ? null : view.signal().from(topic);
    String id = instance.topicIds().getOrDefault(topic, Uuid.ZERO_UUID.toString());
    return Optional.ofNullable(before != null ? before : view.layout(topic, id));
  }

  private Placement placement(String topic, Layout layout, int partitionCount) {
    TopicPlacement known = placements.get(topic);
    if (known == null || known.partitionCount != partitionCount || !known.layout.equals(layout)) {
      known =
          new TopicPlacement(
              layout, partitionCount, keys.bind(layout.placement(partitionCount), topic));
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
    final Layout layout;
    final int partitionCount;
    final Placement placement;

    TopicPlacement(Layout layout, int partitionCount, Placement placement) {
      this.layout = layout;
      this.partitionCount = partitionCount;
      this.placement = placement;
    }
  }
}
