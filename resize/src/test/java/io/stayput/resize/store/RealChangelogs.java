package io.stayput.resize.store;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.BytesSerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.SlidingWindows;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.Suppressed.BufferConfig;
import org.apache.kafka.streams.kstream.TableJoined;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.test.TestRecord;

/** Runs Kafka Streams' own stores, and collects what each input makes them log. */
final class RealChangelogs implements AutoCloseable {
  private static final String APP = "app";
  private static final Duration HOUR = Duration.ofHours(1);

  private final TopologyTestDriver driver;

  RealChangelogs(String storeFormat) {
    Properties config = new Properties();
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, APP);
    config.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.BytesSerde.class);
    config.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.BytesSerde.class);
    config.put(StreamsConfig.DSL_STORE_FORMAT_CONFIG, storeFormat);
    config.put(StreamsConfig.STATE_DIR_CONFIG, "target/state/" + storeFormat);
    driver = new TopologyTestDriver(topology().build(), config);
  }

  /**
   * Sends one record to both sides of every join, and returns the new records of each changelog by
   * store name. Its value is its foreign key.
   */
  Map<String, List<TestRecord<byte[], byte[]>>> send(
      byte[] key, byte[] value, long timestamp, Headers headers) {
    for (String topic : List.of("left", "right")) {
      driver
          .createInputTopic(topic, new BytesSerializer(), new BytesSerializer())
          .pipeInput(new TestRecord<>(Bytes.wrap(key), Bytes.wrap(value), headers, timestamp));
    }
    Map<String, List<TestRecord<byte[], byte[]>>> logged = new TreeMap<>();
    for (String topic : new ArrayList<>(driver.producedTopicNames())) {
      if (topic.endsWith("-changelog")) {
        var bytes = new ByteArrayDeserializer();
        logged.put(
            topic.substring(APP.length() + 1, topic.lastIndexOf('-')),
            driver.createOutputTopic(topic, bytes, bytes).readRecordsToList());
      }
    }
    return logged;
  }

  @Override
  public void close() {
    driver.close();
  }

  private static StreamsBuilder topology() {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<Bytes, Bytes> left = builder.stream("left");
    KStream<Bytes, Bytes> right = builder.stream("right");
    KGroupedStream<Bytes, Bytes> grouped =
        left.groupByKey(Grouped.with(Serdes.Bytes(), Serdes.Bytes()));
    TimeWindows hours = TimeWindows.ofSizeAndGrace(HOUR, HOUR);
    SessionWindows sessions = SessionWindows.ofInactivityGapAndGrace(HOUR, HOUR);

    KTable<Bytes, Bytes> table = left.toTable(Materialized.as("table"));
    table.suppress(
        Suppressed.<Bytes>untilTimeLimit(HOUR, BufferConfig.unbounded()).withName("held"));
    grouped.windowedBy(hours).count(Materialized.as("window")).suppress(closing("held-window"));
    grouped
        .windowedBy(sessions)
        .count(Materialized.as("session"))
        .suppress(closing("held-session"));
    grouped
        .windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(HOUR, HOUR))
        .count(Materialized.as("sliding"));
    grouped
        .windowedBy(hours)
        .emitStrategy(EmitStrategy.onWindowClose())
        .count(Materialized.as("final-window"));
    grouped
        .windowedBy(sessions)
        .emitStrategy(EmitStrategy.onWindowClose())
        .count(Materialized.as("final-session"));
    left.outerJoin(
        right, (l, r) -> l, JoinWindows.ofTimeDifferenceAndGrace(HOUR, HOUR), StreamJoined.as("j"));

    var versions = Stores.persistentVersionedKeyValueStore("versioned", HOUR.multipliedBy(2));
    KTable<Bytes, Bytes> versioned = right.toTable(Materialized.<Bytes, Bytes>as(versions));
    left.join(
        versioned,
        (l, r) -> l,
        Joined.with(Serdes.Bytes(), Serdes.Bytes(), Serdes.Bytes(), "grace").withGracePeriod(HOUR));
    table.join(versioned, value -> value, (l, r) -> l, TableJoined.as("named"));
    table.join(versioned, value -> value, (l, r) -> l);
    return builder;
  }

  private static Suppressed<Windowed<?>> closing(String name) {
    return Suppressed.untilWindowCloses(BufferConfig.unbounded()).withName(name);
  }
}
