package io.stayput.benchmarks.commands;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The least that a Java program must do for a command's input, with Kafka's own clients. */
public final class Floor {
  static final String DONE = "Done: ";

  private Floor() {}

  /**
   * Takes {@code jvm}, {@code file FILE}, or {@code describe|consume|send SERVER TOPIC
   * [SETTING...]}.
   */
  public static void main(String[] args) throws Exception {
    long items =
        switch (args[0]) {
          case "jvm" -> 0;
          case "file" -> distinctKeys(Path.of(args[1]));
          case "describe" -> Clients.describe(config(args), args[2]);
          case "consume" -> Clients.consume(config(args), args[2]);
          case "send" -> Clients.send(config(args), args[2]);
          default -> throw new IllegalArgumentException(args[0]);
        };
    System.out.print(DONE);
    System.out.println(items);
  }

  /** Adds up the last column by the first, and knows no quotes. */
  private static long distinctKeys(Path file) throws IOException {
    Map<String, Long> weights = new HashMap<>();
    try (Stream<String> lines = Files.lines(file)) {
      lines
          .skip(1)
          .forEach(
              line ->
                  weights.merge(
                      line.substring(0, line.indexOf(',')),
                      Long.valueOf(line.substring(line.lastIndexOf(',') + 1)),
                      Long::sum));
    }
    return weights.size();
  }

  private static Map<String, Object> config(String[] args) {
    Map<String, Object> config = new HashMap<>(Map.of("bootstrap.servers", args[1]));
    Arrays.stream(args).skip(3).map(it -> it.split("=", 2)).forEach(it -> config.put(it[0], it[1]));
    return config;
  }

  /** Apart, so that the other floors load nothing of Kafka. */
  private static final class Clients {
    static long describe(Map<String, Object> config, String topic) throws Exception {
      try (Admin admin = Admin.create(config)) {
        return admin.describeTopics(List.of(topic)).allTopicNames().get().size();
      }
    }

    static long consume(Map<String, Object> config, String topic) {
      config.put("fetch.max.wait.ms", 5);
      try (var consumer =
          new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
        List<TopicPartition> partitions =
            consumer.partitionsFor(topic).stream()
                .map(it -> new TopicPartition(topic, it.partition()))
                .toList();
        long all =
            consumer.endOffsets(partitions).values().stream().mapToLong(Long::longValue).sum();
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        for (long left = all; left > 0; ) {
          left -= consumer.poll(Duration.ofSeconds(1)).count();
        }
        return all;
      }
    }

    static long send(Map<String, Object> config, String topic) throws Exception {
      try (var producer =
          new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
        return producer.send(new ProducerRecord<>(topic, "key", "value")).get().offset();
      }
    }
  }
}
