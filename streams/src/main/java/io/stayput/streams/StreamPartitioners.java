package io.stayput.streams;

import static org.apache.kafka.clients.producer.ProducerConfig.PARTITIONER_CLASS_CONFIG;
import static org.apache.kafka.streams.StreamsConfig.PRODUCER_PREFIX;

import io.stayput.LayoutConfig;
import io.stayput.StayputPartitioner;
import io.stayput.keys.KeyReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.TableJoined;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.jspecify.annotations.Nullable;

/**
 * Stream partitioners that place keys exactly as the app's producers do, by the {@code
 * stayput.layout} settings in its config. This class and its partitioners are thread-safe.
 *
 * <pre>{@code
 * StreamPartitioners layouts = StreamPartitioners.of(config);
 * windows.to("totals", Produced.with(windowSerde, sumSerde, layouts.byWindowedKey(keySerde)));
 * streams.queryMetadataForKey("totals", key, layouts.byKey(keySerde));
 * }</pre>
 *
 * <p>Each serde must be configured already, and be the one that writes the topic's keys.
 */
public final class StreamPartitioners {
  private final LayoutConfig layouts;
  private final List<Object> cluster;
  private final KeyReader keys;
  private final String application;

  private StreamPartitioners(
      LayoutConfig layouts, List<Object> cluster, KeyReader keys, String application) {
    this.keys = keys;
    this.application = application;
    this.cluster = cluster;
    this.layouts = layouts;
  }

  /**
   * Reads the layouts from the map or {@code Properties} that the app starts with. As in Kafka
   * Streams, a setting with the {@code producer.} prefix wins over one without.
   *
   * @throws ConfigException if a layout is missing or invalid, or the app's producers do not use
   *     {@link StayputPartitioner}
   */
  public static StreamPartitioners of(Map<?, ?> streamsConfig) {
    Map<String, Object> all = new HashMap<>();
    streamsConfig.forEach((name, value) -> all.put(String.valueOf(name), value));
    Map<String, Object> producer = new HashMap<>(all);
    producer.putAll(Utils.entriesWithPrefix(all, PRODUCER_PREFIX));

    Object partitioner = producer.get(PARTITIONER_CLASS_CONFIG);
    String expected = StayputPartitioner.class.getName();
    // Under cluster the supplier sets the partitioner, and it may be passed in code.
    boolean supplied =
        partitioner == null
            && (names(
                    all.get(StreamsConfig.DEFAULT_CLIENT_SUPPLIER_CONFIG),
                    StayputClientSupplier.class)
                || producer.entrySet().stream()
                    .anyMatch(
                        it ->
                            it.getKey().startsWith("stayput.layout")
                                && "cluster".equals(it.getValue())));
    if (!supplied && !names(partitioner, StayputPartitioner.class)) {
      throw new ConfigException(
          String.format(
              "%s is %s, so the repartition topics that Kafka Streams adds by itself would not"
                  + " follow the layouts. Set %1$s=%s in the app's config.",
              PARTITIONER_CLASS_CONFIG, partitioner == null ? "not set" : partitioner, expected));
    }
    LayoutConfig layouts = LayoutConfig.of(producer);
    return new StreamPartitioners(
        layouts,
        Instance.clusterOf(producer, layouts),
        new KeyReader(producer),
        String.valueOf(all.get(StreamsConfig.APPLICATION_ID_CONFIG)));
  }

  /** Whether a setting's value is this class, or its name. */
  static boolean names(@Nullable Object value, Class<?> type) {
    return type.equals(value) || type.getName().equals(String.valueOf(value).strip());
  }

  /** For {@code to()}, {@code repartition()} and {@code queryMetadataForKey}. */
  public <K, V> StreamPartitioner<K, V> byKey(Serde<K> keySerde) {
    return new LayoutPartitioner<>(layouts, cluster, keys, keySerde.serializer()::serialize);
  }

  /**
   * For windowed keys: puts every window of a key in that key's partition.
   *
   * @param keySerde the serde of the key inside the window
   */
  public <K, V> StreamPartitioner<Windowed<K>, V> byWindowedKey(Serde<K> keySerde) {
    WindowedKeys.usedBy(application);
    Serializer<K> serializer = keySerde.serializer();
    return new LayoutPartitioner<>(
        layouts,
        cluster,
        keys,
        (topic, headers, window) -> serializer.serialize(topic, headers, window.key()));
  }

  /** For a foreign-key join: sends subscriptions and their answers to their keys' partitions. */
  public <K, F> TableJoined<K, F> foreignKeyJoin(Serde<K> keySerde, Serde<F> foreignKeySerde) {
    return TableJoined.with(byKey(keySerde), byKey(foreignKeySerde));
  }
}
