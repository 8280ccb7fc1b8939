package io.stayput.acceptance.workload;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Reads and writes the shared broker's topics as text, with none of the product's code. */
public final class TopicRecords {
  private TopicRecords() {}

  /** Writes the records in order with a new producer, and returns once all have landed. */
  public static void write(Map<String, ?> settings, List<ProducerRecord<String, String>> records) {
    write(settings, records.stream());
  }

  static void write(Map<String, ?> settings, Stream<ProducerRecord<String, String>> records) {
    Map<String, Object> config = TestCluster.clientConfig();
    config.putAll(settings);
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      for (var sent : records.map(producer::send).toList()) {
        sent.get();
      }
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Every committed record, in order within each partition. */
  public static List<ConsumerRecord<String, String>> readAll(String topic) {
    return readFrom(
        endOffsets(List.of(topic)).keySet().stream().collect(toMap(identity(), p -> 0L)));
  }

  /** The committed records from these offsets to the end. */
  public static List<ConsumerRecord<String, String>> readFrom(Map<TopicPartition, Long> starts) {
    var ends = endOffsets(starts.keySet().stream().map(TopicPartition::topic).distinct().toList());
    Map<String, Object> config = TestCluster.clientConfig();
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 20);
    config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 100_000);
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(starts.keySet());
      starts.forEach(consumer::seek);
      await("the end of " + starts.keySet())
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(1))
          .pollInSameThread()
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                return starts.keySet().stream().allMatch(p -> consumer.position(p) >= ends.get(p));
              });
    }
    return records;
  }

  public static Map<TopicPartition, Long> endOffsets(Collection<String> topics) {
    var latest =
        join(TestCluster.admin().describeTopics(topics).allTopicNames()).values().stream()
            .flatMap(
                t -> t.partitions().stream().map(p -> new TopicPartition(t.name(), p.partition())))
            .collect(toMap(identity(), p -> OffsetSpec.latest()));
    return join(TestCluster.admin().listOffsets(latest).all()).entrySet().stream()
        .collect(toMap(Map.Entry::getKey, end -> end.getValue().offset()));
  }

  /** An app's topics with one of these endings, as a mutable set. */
  public static Set<String> internalTopics(String applicationId, String... endings) {
    return join(TestCluster.admin().listTopics().names()).stream()
        .filter(name -> name.startsWith(applicationId + "-"))
        .filter(name -> Stream.of(endings).anyMatch(name::endsWith))
        .collect(toCollection(TreeSet::new));
  }

  private static <T> T join(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
