package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.resize.cluster.Connection;
import io.stayput.resize.cluster.Groups;
import io.stayput.resize.cluster.Topics;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Kafka does with transactions, old offsets and large requests, on one healthy broker. */
class KafkaContractIT {
  private final Site site = new Site().plant("murmur2", 3);
  private final TopicPartition first = new TopicPartition(site.input, 0);

  @Test
  @SuppressWarnings("removal")
  void offsetsInAnOpenTransactionAreWaitedFor() {
    try (var producer = inTransaction();
        Connection connection = new Connection(TestCluster.clientConfig())) {
      producer.sendOffsetsToTransaction(
          Map.of(first, new OffsetAndMetadata(7)), new ConsumerGroupMetadata(site.app));
      CompletableFuture<Void> commit =
          CompletableFuture.runAsync(
              producer::commitTransaction, CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS));

      assertThat(new Groups(connection).offsets(site.app))
          .hasSize(3)
          .containsEntry(first, new OffsetAndMetadata(7));
      commit.join();
    }
  }

  @Test
  void abortedRecordsAreNoLagHoweverManyAndAreNeverProcessed() {
    abort(2_500);
    site.put(site.input, 0, null, "behind them");
    site.assertRefused(site.resizeLine(5), "has not processed all of " + first);

    site.commit(site.app, site.input);
    abort(2_500);
    long end = TopicRecords.endOffsets(List.of(site.input)).get(first);
    String streamTime = site.offsets(site.app).get(first).metadata();
    site.resize(5);

    assertThat(site.offsets(site.app).get(first).offset()).isGreaterThanOrEqualTo(end);
    assertThat(site.offsets(site.app).get(first).metadata()).isEqualTo(streamTime);
  }

  @Test
  void inputsAndRepartitionTopicsMayLoseTheirRecordsBeforeAndDuringAResize() {
    String repartition = site.app + "-again-repartition";
    site.fill(repartition, "murmur2", 3, Map.of());
    site.commit(site.app, repartition);
    site.write(site.input, "murmur2", 3, "expired unread");
    purge(site.input);

    site.resize(site.request(5), Site.at("Tombstoning", () -> purge(repartition)));

    Site.assertHolds(site.changelog, "murmur2", 5, "a");
    assertThat(TopicRecords.endOffsets(List.of(site.input, repartition))).hasSize(10);
  }

  @Test
  void aResizeWhoseOffsetsHaveGoneSaysHowToFinishIt() {
    site.crashAt("Tombstoning", site.request(5));
    Site.join(TestCluster.admin().deleteConsumerGroups(List.of(site.app)).all());

    Site.fails(site.tryResize(5), "Do not start it", "--reset-offsets");

    site.commitWith("", site.app, site.input);
    site.resize(5);
    Site.assertHolds(site.changelog, "murmur2", 5, "a");
  }

  @Test
  void moreNewPartitionsThanTheControllerTakesAtOnceCanBePlanned() {
    List<String> topics = IntStream.range(0, 11).mapToObj(i -> site.app + ".wide" + i).toList();
    topics.forEach(topic -> site.create(topic, 1, Map.of()));

    try (Connection connection = new Connection(TestCluster.clientConfig())) {
      new Topics(connection).checkGrowth(topics, 1_000);
    }

    assertThat(TopicRecords.endOffsets(topics)).hasSize(11);
  }

  @ParameterizedTest
  @CsvSource({"max.message.bytes, 10000", "unclean.leader.election.enable, true"})
  void aControlTopicThatCouldFailHalfwayIsRefusedAtOnce(String setting, String value) {
    site.create(site.control, 1, Map.of("cleanup.policy", "compact", setting, value));

    site.assertRefused(site.resizeLine(1_000), site.control, setting);
  }

  @Test
  @Tag("slow")
  void offsetsThatFillMoreThanOneBatchAreCommitted() {
    String stateless = site.app + "x";
    String wide = stateless + ".in";
    String metadata =
        Base64.getEncoder().encodeToString(ByteBuffer.allocate(3_000).put((byte) 2).array());
    site.fill(wide, "murmur2", 1, Map.of());
    site.commitWith(metadata, stateless, wide);

    Site.succeeds(
        site.run(
            "resize",
            "--topic",
            wide,
            "--application-id",
            stateless,
            "--partitions",
            "300",
            "--execute"));

    assertThat(site.offsets(stateless).values())
        .hasSize(300)
        .allMatch(commit -> commit.metadata().equals(metadata));
    Site.join(TestCluster.admin().deleteTopics(List.of(wide)).all());
  }

  private static void purge(String topic) {
    Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
    TopicRecords.endOffsets(List.of(topic))
        .forEach((partition, end) -> all.put(partition, RecordsToDelete.beforeOffset(end)));
    Site.join(TestCluster.admin().deleteRecords(all).all());
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void abort(int records) {
    try (var producer = inTransaction()) {
      for (int i = 0; i < records; i++) {
        producer.send(new ProducerRecord<>(site.input, 0, null, "aborted"));
      }
      producer.flush();
      producer.abortTransaction();
    }
  }

  private KafkaProducer<String, String> inTransaction() {
    Map<String, Object> config = TestCluster.clientConfig();
    config.put("transactional.id", site.app + ".writer");
    var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
    producer.initTransactions();
    producer.beginTransaction();
    return producer;
  }
}
