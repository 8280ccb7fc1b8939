package io.stayput.benchmarks.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.stayput.app.broker.Topics;
import io.stayput.control.ControlRecord;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.engine.Engine;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Files and topics of orders: UUID keys, nearly all distinct, of which a few are busy. */
final class Inputs implements AutoCloseable {
  /** An app that has yet to process anything. */
  static final String APP = "billing";

  private final Path directory;
  private final Map<String, Object> config;
  private final Admin admin;

  Inputs(Path directory, String bootstrapServers) {
    this.directory = directory;
    this.config = Map.of("bootstrap.servers", bootstrapServers);
    this.admin = Admin.create(config);
    new Topics(admin).create(APP + "-totals-changelog", 1, Map.of());
  }

  Path file(int rows) throws IOException {
    Path file = directory.resolve(rows + ".csv");
    Random random = new Random(rows);
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      out.write("customer,country,orders\n");
      for (int row = 0; row < rows; row++) {
        out.write(key(random) + ",CH," + (int) Math.pow(1 - random.nextDouble(), -0.7) + "\n");
      }
    }
    return file;
  }

  /** A topic that Kafka's own formula has filled, with its layout recorded. */
  String topic(int records, int partitions) throws ExecutionException, InterruptedException {
    String topic = "orders-" + records + "-" + partitions;
    new Topics(admin).create(topic, partitions, Map.of());
    fill(topic, records, Layout.parse("murmur2").placement(partitions));
    admin
        .alterConsumerGroupOffsets(
            APP,
            IntStream.range(0, partitions)
                .boxed()
                .collect(
                    Collectors.toMap(
                        it -> new TopicPartition(topic, it), it -> new OffsetAndMetadata(0))))
        .all()
        .get();
    try (Engine engine = Engine.connect(config, ControlRecord.DEFAULT_TOPIC, Progress.NONE)) {
      engine.recordLayout(
          topic, Layout.parse("slots adopt=murmur2:" + partitions), List.of(), Hints.NONE, true);
    }
    return topic;
  }

  /** Adds records as librdkafka places them. */
  void addSecondWriter(String topic, int records, int partitions) {
    fill(topic, records, Layout.parse("crc32").placement(partitions));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A command that lacks records fails its check.
  private void fill(String topic, int records, Placement placement) {
    Map<String, Object> batching = new HashMap<>(config);
    batching.put("linger.ms", 500);
    batching.put("buffer.memory", 256 << 20);
    Random random = new Random(records);
    byte[] value = new byte[100];
    try (var producer =
        new KafkaProducer<>(batching, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (int i = 0; i < records; i++) {
        byte[] key = key(random).getBytes(UTF_8);
        producer.send(new ProducerRecord<>(topic, placement.partition(key), key, value));
      }
    }
  }

  static String key(Random random) {
    Random source = random.nextInt(50) == 0 ? new Random(random.nextInt(200)) : random;
    return new UUID(source.nextLong(), source.nextLong()).toString();
  }

  @Override
  public void close() {
    admin.close();
  }
}
