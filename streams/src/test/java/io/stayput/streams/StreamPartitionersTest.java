package io.stayput.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.StayputPartitioner;
import io.stayput.placement.Layout;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.TimeWindow;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.junit.jupiter.api.Test;

/** Uses only what Kafka Streams 3.9 has too: the build runs it against both releases. */
@SuppressWarnings("removal")
class StreamPartitionersTest {
  private static final String ADOPTED = "slots adopt=murmur2:4";

  private final StreamPartitioners layouts =
      StreamPartitioners.of(
          config(Map.of("stayput.layout.orders", ADOPTED, "stayput.layout.app-*", "jump")));

  @Test
  void followsEachTopicsLayoutAsCountsChange() {
    StreamPartitioner<String, Void> plain = layouts.byKey(Serdes.String());
    StreamPartitioner<Windowed<String>, Void> windowed = layouts.byWindowedKey(Serdes.String());
    Random random = new Random(1);
    for (int round = 0; round < 20; round++) {
      int count = 1 + random.nextInt(40);
      for (int i = 0; i < 50; i++) {
        String key = "key-" + random.nextInt();
        Windowed<String> window = new Windowed<>(key, new TimeWindow(i, i + 10));
        assertThat(plain.partitions("orders", key, null, count))
            .isEqualTo(owner(ADOPTED, key, count));
        assertThat(plain.partitions("app-x", key, null, count))
            .isEqualTo(owner("jump", key, count));
        assertThat(windowed.partitions("app-x", window, null, count))
            .isEqualTo(owner("jump", key, count));
        assertThat(plain.partitions("uncovered", key, null, count))
            .contains(Set.of(Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % count));
      }
    }
  }

  @Test
  void leavesRecordsWithoutAKeyToTheProducer() {
    Windowed<String> empty = new Windowed<>(null, new TimeWindow(0, 1));
    var windowed = layouts.byWindowedKey(Serdes.String());
    assertThat(layouts.byKey(Serdes.String()).partitions("orders", null, "v", 4)).isEmpty();
    assertThat(windowed.partitions("orders", null, "v", 4)).isEmpty();
    assertThat(windowed.partitions("orders", empty, "v", 4)).isEmpty();
  }

  @Test
  void serializerSeesHeadersButCannotChangeThem() {
    StringSerializer tagging =
        new StringSerializer() {
          @Override
          public byte[] serialize(String topic, Headers headers, String key) {
            headers.add("type", new byte[1]);
            return serialize(topic, new String(headers.lastHeader("tenant").value(), UTF_8) + key);
          }
        };
    var partitioner =
        (LayoutPartitioner<String, Object>)
            layouts.byKey(Serdes.serdeFrom(tagging, Serdes.String().deserializer()));
    Headers headers = new ProducerRecord<>("t", null).headers().add("tenant", "a/".getBytes(UTF_8));

    assertThat(partitioner.partitions("app-x", "key", null, headers, 1000))
        .isEqualTo(owner("jump", "a/key", 1000));
    assertThat(headers).hasSize(1);
  }

  @Test
  void prefixedSettingsWinAsTheyDoForTheProducer() {
    Properties config = new Properties();
    config.put("producer.partitioner.class", StayputPartitioner.class);
    config.put("stayput.layout", "ring");
    config.put("producer.stayput.layout", "jump");

    assertThat(StreamPartitioners.of(config).byKey(Serdes.String()).partitions("t", "k", "", 1000))
        .isEqualTo(owner("jump", "k", 1000))
        .isNotEqualTo(owner("ring", "k", 1000));
  }

  @Test
  void refusesAnAppWhoseProducersWouldPlaceKeysDifferently() {
    assertThatThrownBy(() -> StreamPartitioners.of(Map.of("stayput.layout", "jump")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("not set", "partitioner.class=io.stayput.StayputPartitioner");
    assertThatThrownBy(
            () -> StreamPartitioners.of(config(Map.of("producer.partitioner.class", "a.Other"))))
        .hasMessageContaining("partitioner.class is a.Other");
    assertThatThrownBy(() -> StreamPartitioners.of(config(Map.of())))
        .hasMessageContaining("no layout");
  }

  private static Map<String, String> config(Map<String, String> settings) {
    Map<String, String> config = new HashMap<>(settings);
    config.put("partitioner.class", StayputPartitioner.class.getName());
    return config;
  }

  private static Optional<Set<Integer>> owner(String layout, String key, int count) {
    return Optional.of(
        Set.of(Layout.parse(layout).placement(count).partition(key.getBytes(UTF_8))));
  }
}
