package io.stayput.benchmarks.resize;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.stayput.app.measure.CountingTopology;
import io.stayput.app.measure.Deployment;
import io.stayput.app.measure.MeasuredApp;
import io.stayput.app.measure.Traffic;
import io.stayput.placement.Placement;
import io.stayput.resize.Progress;
import io.stayput.resize.cluster.Calls;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The measured app's two changelogs, read and written without the app. */
record Changelogs(Deployment deployment) {
  private static final int BARE_READS = 3;

  private List<String> topics() {
    return List.of(
        deployment.changelog(CountingTopology.KEY_STORE),
        deployment.changelog(CountingTopology.GROUP_STORE));
  }

  /**
   * Leaves the cluster as a stopped app would after ten events for each key, without the time that
   * the app takes for them. The app makes its own topics, and the input stays empty.
   *
   * @param versions how many of each key's ten values compaction has left; a group has its last
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The end offsets show that all has landed.
  void write(Traffic traffic, int versions) {
    try (MeasuredApp app = MeasuredApp.start(deployment, traffic)) {
      app.awaitCounted(0, Progress.NONE);
    }
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    partitions(deployment.input()).forEach(input -> offsets.put(input, new OffsetAndMetadata(0)));
    var admin = deployment.sandbox().admin();
    Calls.get(admin.alterConsumerGroupOffsets(deployment.applicationId(), offsets).all());

    Placement placement = deployment.layout().placement(deployment.partitions());
    Map<String, Long> groups = new HashMap<>();
    String keyTopic = topics().get(0);
    try (var producer =
        new KafkaProducer<>(
            deployment.sandbox().clientConfig(),
            new ByteArraySerializer(),
            new ByteArraySerializer())) {
      for (int value = Bench.EVENTS_PER_KEY - versions + 1;
          value <= Bench.EVENTS_PER_KEY;
          value++) {
        for (Traffic.Event event : traffic.events(0, traffic.roundSize())) {
          producer.send(record(keyTopic, placement, event.key(), value));
          if (value == Bench.EVENTS_PER_KEY) {
            groups.merge(traffic.groupOf().apply(event.key()), (long) value, Long::sum);
          }
        }
      }
      groups.entrySet().stream()
          .map(group -> record(topics().get(1), placement, group.getKey(), group.getValue()))
          .forEach(producer::send);
    }
    if (records() != (long) versions * traffic.roundSize() + groups.size()) {
      throw new IllegalStateException("Only " + records() + " changelog records landed.");
    }
  }

  private static ProducerRecord<byte[], byte[]> record(
      String topic, Placement placement, String key, long value) {
    byte[] bytes = key.getBytes(UTF_8);
    return new ProducerRecord<>(topic, placement.partition(bytes), bytes, Longs.toByteArray(value));
  }

  long records() {
    return topics().stream().map(this::ends).flatMapToLong(Arrays::stream).sum();
  }

  /** The seconds that one consumer needs to fetch both and do nothing: the best of three. */
  double readBare() {
    return IntStream.range(0, BARE_READS).mapToDouble(read -> readOnce()).min().orElseThrow();
  }

  private double readOnce() {
    List<TopicPartition> all = new ArrayList<>();
    topics().forEach(topic -> all.addAll(partitions(topic)));
    // Kafka's defaults would slow it down, and the engine does not use them either.
    Map<String, Object> config = deployment.sandbox().clientConfig();
    config.put("max.poll.records", 2_000);
    config.put("receive.buffer.bytes", -1);
    config.put("fetch.max.wait.ms", 5);
    long start = System.nanoTime();
    try (var consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(all);
      all.forEach(partition -> consumer.seek(partition, 0));
      Map<TopicPartition, Long> ends = consumer.endOffsets(all);
      while (!ends.isEmpty()) {
        consumer.poll(Duration.ofMillis(20));
        ends.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
      }
      return Bench.secondsSince(start);
    }
  }

  private long[] ends(String topic) {
    return deployment.sandbox().topics().endOffsets(topic, deployment.partitions());
  }

  private List<TopicPartition> partitions(String topic) {
    return IntStream.range(0, deployment.partitions())
        .mapToObj(partition -> new TopicPartition(topic, partition))
        .toList();
  }
}
