package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.acceptance.workload.TopicRecords;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** Resizes that run to their end. */
class ExecuteIT {
  private final Site site = new Site();

  @Test
  void anAppThatResetsToLatestMissesNothing() {
    site.fill(site.input, "murmur2", 2, Map.of());
    try (TestApp app = Apps.simple(site)) {
      Apps.catchUp(app);
      CommandRun run = site.resize(3);
      assertThat(run.err()).contains("Plan: from", "Copying moved keys", "Tombstoning moved keys");
      assertThat(run.out()).contains("Resized from", "Share", "Minimum", "Max/mean", "Verified");

      site.write(site.input, "murmur2", 3, "b");
      Apps.catchUp(app.configure(Map.of("auto.offset.reset", "latest")));
    }
    Site.assertHolds(site.changelog, "murmur2", 3, "ab");
  }

  @Test
  void repeatingAFinishedResizeChangesNothing() {
    site.plant("murmur2", 3).resize(5);
    List<Object> before = site.footprint(topic -> !topic.equals(site.control));

    assertThat(site.resize(5).out()).contains("was finished before");

    assertThat(site.footprint(topic -> !topic.equals(site.control))).isEqualTo(before);
    assertThat(site.status().get("phase").asText()).isEqualTo("done");
  }

  @Test
  void changesTheLayoutAndRemembersIt() {
    site.plant("murmur2", 3);

    assertThat(site.resize(3, "--to-layout", "jump").out())
        .contains("stayput.layout." + site.input + "=jump");
    Site.assertHolds(site.changelog, "jump", 3, "a");

    site.resize(5);
    Site.assertHolds(site.changelog, "jump", 5, "a");
  }

  @Test
  void adoptingMovesKeysToNewPartitionsOnly() {
    site.plant("murmur2", 3);

    JsonNode result = site.resize(4, "--to-layout", "slots adopt=murmur2:3", "--json").json();

    assertThat(result.at("/stores/0/flows"))
        .isNotEmpty()
        .allMatch(flow -> flow.get("to").equals(flow.get("from")) || flow.get("to").asInt() == 3);
    Site.assertHolds(site.changelog, "slots adopt=murmur2:3", 4, "a");
  }

  @Test
  void shrinksAndGrowsAgain() {
    site.fill(site.input, "jump", 3, Map.of());
    try (TestApp app = Apps.simple(site)) {
      Apps.catchUp(app);
      assertThat(site.resize(2, "--layout", "jump").out())
          .contains("=jump partitions=2", "set their partitions to 3");
      site.write(site.input, "jump", 2, "b");
      Apps.catchUp(app);
      Site.assertHolds(site.changelog, "jump", 2, "ab");
      Site.succeeds(site.verify("--layout", "jump", "--topic", site.input));

      site.resize(4, "--layout", "jump");
      site.write(site.input, "jump", 4, "c");
      Apps.catchUp(app);
    }
    Site.assertHolds(site.changelog, "jump", 4, "abc");
  }

  @Test
  void resizesATopicWithNoAppWhileItIsWritten() {
    site.fill(site.input, "murmur2", 3, Map.of());
    String reader = site.app + ".mailer";
    site.commitWith("", reader, site.input);
    Map<String, Object> config = TestCluster.clientConfig();
    config.put("metadata.max.age.ms", 100);
    AtomicBoolean stop = new AtomicBoolean();
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      CompletableFuture<Void> writing =
          CompletableFuture.runAsync(
              () -> {
                for (int i = 0; !stop.get(); i++) {
                  var unused = producer.send(new ProducerRecord<>(site.input, "key-" + i, "b"));
                  producer.flush();
                }
              },
              task -> new Thread(task).start());
      try {
        CommandRun run =
            Site.succeeds(
                site.run("resize", "--topic", site.input, "--partitions", "5", "--execute"));
        assertThat(run.err()).contains("Group " + reader, "newer records before");
        assertThat(site.offsets(reader))
            .as("offsets that keep auto.offset.reset=latest from skipping records")
            .containsEntry(new TopicPartition(site.input, 3), new OffsetAndMetadata(0))
            .containsEntry(new TopicPartition(site.input, 4), new OffsetAndMetadata(0));
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () ->
                    TopicRecords.endOffsets(List.of(site.input))
                            .get(new TopicPartition(site.input, 4))
                        > 0);
      } finally {
        stop.set(true);
        writing.join();
      }
    }
    assertThat(Site.succeeds(site.run("verify", "--topic", site.input)).out())
        .contains("murmur2 partitions=5");
  }

  @Test
  void movesTheLiveRecordsOfACompactedTopic() {
    site.fill(site.input, "murmur2", 3, Map.of("cleanup.policy", "compact"));

    Site.succeeds(
        site.run(
            "resize", "--topic", site.input, "--partitions", "5", "--move-records", "--execute"));

    Site.assertHolds(site.input, "murmur2", 5, "a");
    Site.succeeds(site.run("verify", "--topic", site.input));
  }

  @Test
  void theThrottleHoldsReadingAndWritingBack() {
    site.plant("murmur2", 3).write(site.changelog, "murmur2", 3, "x".repeat(1_000));
    int rate = 200_000;

    JsonNode result = site.resize(5, "--max-bytes-per-second", "" + rate, "--json").json();

    // The changelog is read, and the copies are written and read back. A slow machine only adds.
    double bytes = Site.KEYS * 1_000 + 2 * result.at("/total/movedBytes").asDouble();
    assertThat(result.get("elapsed").asDouble()).isGreaterThan(bytes / rate);
  }

  @Test
  void movesLargeRecordsWithTheirTimestampsAndHeaders() {
    byte[] noise = new byte[3 << 20];
    new Random(1).nextBytes(noise);
    assertMovesWhole(
        Base64.getEncoder().encodeToString(noise),
        "none",
        Map.of("max.message.bytes", "" + (8 << 20)));
  }

  @Test
  void movesARecordThatFitsItsTopicOnlyCompressed() {
    assertMovesWhole("abcdefgh".repeat(500_000), "gzip", Map.of("compression.type", "gzip"));
  }

  private void assertMovesWhole(String value, String compression, Map<String, String> topicConfig) {
    site.fill(site.input, "murmur2", 3, Map.of());
    site.commit(site.app, site.input);
    site.fill(site.changelog, "murmur2", 3, topicConfig);
    String key = Site.movingKey("murmur2", 3, 5);
    long timestamp = System.currentTimeMillis() - 60_000;
    var large = new ProducerRecord<>(site.changelog, null, timestamp, key, value);
    large.headers().add("trace", new byte[] {7});
    TopicRecords.write(
        Map.of("max.request.size", 8 << 20, "compression.type", compression), List.of(large));

    site.resize(5);

    assertThat(TopicRecords.readAll(site.changelog))
        .filteredOn(
            record ->
                record.key().equals(key) && record.partition() == Site.owner(key, "murmur2", 5))
        .singleElement()
        .satisfies(
            copy -> {
              assertThat(copy.value().equals(value)).isTrue();
              assertThat(copy.timestamp()).isEqualTo(timestamp);
              assertThat(copy.headers().lastHeader("trace").value()).containsExactly(7);
            });
  }
}
