package io.stayput.acceptance.neighbours;

import static io.stayput.acceptance.CommandRun.stayput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stayput.StayputConsumer;
import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.Feature;
import io.stayput.acceptance.workload.Guarantees;
import io.stayput.acceptance.workload.Load;
import io.stayput.acceptance.workload.Outcome;
import io.stayput.acceptance.workload.Scenario;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.acceptance.workload.WhileRunning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Consumer groups beside a resize: wrapped ones keep each key's order, and none skips a record. */
class PlainConsumersIT {
  private final String topic = TestCluster.uniqueName("plain");
  private final String control = topic + ".control";
  private final Load load = new Load();

  @AfterEach
  void stop() {
    load.close();
  }

  @Test
  void groupsKeepOrderWhetherTheyRunLagWereDownOrReplay() {
    startTopic();
    try (Readers running =
            new Readers(
                topic, control, Map.of("group.protocol", "consumer", "enable.auto.commit", true));
        Readers lagging = new Readers(topic, control, Map.of());
        Readers down = new Readers(topic, control, Map.of("group.protocol", "consumer"));
        Readers replaying = new Readers(topic, control, Map.of());
        Readers bare = new Readers(topic, control, Map.of())) {
      running.start(2, true);
      lagging.start(2, true);
      down.start(1, true);
      down.awaitThat(() -> !down.processed().isEmpty());
      down.close();
      lagging.stall(0);

      load.awaitMore(300);
      String plan = resize(5).err();
      load.awaitMore(300);
      resize(2);
      load.awaitMore(300);
      resize(4, "--to-layout", "ring");
      load.awaitMore(300);
      Map<String, Integer> sent = load.finish();

      assertThat(plan)
          .contains("Group " + down.group() + " may read")
          .doesNotContain(running.group())
          .doesNotContain(lagging.group());
      assertKeptOrder(running.finish(sent));
      assertThat(lagging.cuts()).as("cuts passed while a partition lags").isEmpty();
      lagging.stall(-1);
      down.start(2, true);
      replaying.start(2, true);
      for (Readers group : List.of(lagging, down, replaying)) {
        assertKeptOrder(group.finish(sent));
        assertThat(group.cuts().stream().distinct())
            .containsExactly(
                "jump partitions=3 > jump partitions=5",
                "jump partitions=5 > jump partitions=2",
                "jump partitions=2 > ring partitions=4");
      }
      bare.start(1, false);
      assertThat(Guarantees.inOrder(bare.finish(sent))).as("without the wrapper").isNotEmpty();

      replaying.close();
      int heard = replaying.cuts().size();
      replaying.start(1, true);
      int before = replaying.processed().size();
      TopicRecords.write(
          WhileRunning.follower(control), List.of(new ProducerRecord<>(topic, "last", "1")));
      replaying.awaitThat(() -> replaying.processed().size() > before);
      assertThat(replaying.cuts()).as("a restart behind the cuts hears of none").hasSize(heard);
    }
  }

  @Test
  void aConsumerThatSeeksToTheBeginningReplaysInOrder() {
    startTopic();
    load.awaitMore(300);
    resize(6);
    load.awaitMore(300);
    Map<String, Integer> sent = load.finish();
    int total = sent.values().stream().mapToInt(Integer::intValue).sum();
    Map<String, Object> config = TestCluster.clientConfig();
    config.putAll(
        Map.of(
            "group.id",
            topic + ".seeker",
            "auto.offset.reset",
            "earliest",
            "stayput.control.topic",
            control));

    try (var consumer =
        StayputConsumer.wrap(
            new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer()),
            config)) {
      consumer.subscribe(List.of(topic));
      for (int pass = 0; pass < 2; pass++) {
        List<Outcome.Result> results = new ArrayList<>();
        await()
            .atMost(Duration.ofMinutes(1))
            .pollInSameThread()
            .pollInterval(Duration.ofMillis(1))
            .until(
                () -> {
                  consumer
                      .poll(Duration.ofMillis(300))
                      .forEach(
                          record ->
                              results.add(
                                  new Outcome.Result(
                                      Feature.KEY_VALUE, record.key(), record.value(), 0)));
                  return results.size() >= total;
                });
        assertKeptOrder(new Outcome(Scenario.from("jump", 3), sent, results, List.of()));
        consumer.commitSync();
        consumer.seekToBeginning(List.of());
      }
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().contains(topic + ".seeker"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void noGroupSkipsTheNewPartitionsFirstRecords(String protocol) {
    startTopic();
    Map<String, Object> latest = Map.of("auto.offset.reset", "latest", "group.protocol", protocol);
    try (Readers running = new Readers(topic, control, latest);
        Readers down = new Readers(topic, control, latest);
        var uncommitted = new Readers(topic, control, latest)) {
      for (Readers group : List.of(running, down)) {
        Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
        TopicRecords.endOffsets(List.of(topic))
            .keySet()
            .forEach(partition -> starts.put(partition, new OffsetAndMetadata(0)));
        TestCluster.admin()
            .alterConsumerGroupOffsets(group.group(), starts)
            .all()
            .toCompletionStage()
            .toCompletableFuture()
            .join();
      }
      running.start(1, false);

      assertThat(resize(6).err()).doesNotContain("cannot be given offsets");
      load.awaitMore(300);
      Map<String, Integer> sent = load.finish();

      down.start(1, false);
      assertThat(Guarantees.nothingLost(running.finish(sent))).isEmpty();
      assertThat(Guarantees.nothingLost(down.finish(sent))).isEmpty();
      uncommitted.start(1, false);
      uncommitted.awaitThat(
          () ->
              command("resize", "--partitions", "7")
                  .out()
                  .contains("Group " + uncommitted.group() + " cannot be given offsets"));
    }
  }

  @Test
  void theCutWaitsForAMemberThatGotToANewPartitionBeforeItsOffset() {
    startTopic();
    try (Readers early =
        new Readers(
            topic, control, Map.of("group.protocol", "consumer", "enable.auto.commit", false))) {
      early.start(1, false);
      early.awaitThat(() -> !early.processed().isEmpty());
      TestCluster.growTopic(topic, 4);
      early.awaitThat(
          () ->
              TestCluster.admin()
                  .describeConsumerGroups(List.of(early.group()))
                  .all()
                  .toCompletionStage()
                  .toCompletableFuture()
                  .join()
                  .get(early.group())
                  .members()
                  .stream()
                  .anyMatch(member -> member.assignment().topicPartitions().size() == 4));
      // It commits after each poll, so by its second record the group has an offset.
      int seen = early.processed().size();
      early.awaitThat(() -> early.processed().size() > seen);

      assertThat(resize(4).err())
          .containsSubsequence("time to find the new partitions empty", "Cutting");
    }
  }

  @Test
  @Tag("slow")
  void theCutWaitsForSuchAMemberWhileItIsStalledAndInAResumedRunToo() {
    startTopic();
    String group = topic + ".stalled";
    Map<String, Object> config = TestCluster.clientConfig();
    config.putAll(
        Map.of("group.id", group, "group.protocol", "consumer", "enable.auto.commit", false));
    TestCluster.growTopic(topic, 4);
    try (var member =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      member.subscribe(List.of(topic));
      Runnable readOn =
          () -> {
            var records = member.poll(Duration.ofMillis(50));
            member.commitSync(records.nextOffsets());
          };
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInSameThread()
          .until(
              () -> {
                readOn.run();
                return member.committed(member.assignment()).values().stream()
                    .anyMatch(Objects::nonNull);
              });
      load.awaitMore(300);

      // The first run commits the new partition's offset, and the second finds it there.
      for (int run = 0; run < 2; run++) {
        CommandRun stalled = command("resize", "--partitions", "4", "--execute", "--timeout", "4s");
        assertThat(stalled.err())
            .contains("to read on or to stop: " + group)
            .doesNotContain("Cutting");
      }
      var finished =
          CompletableFuture.supplyAsync(() -> resize(4), task -> new Thread(task).start());
      while (!finished.isDone()) {
        readOn.run();
      }
      assertThat(finished.join().err())
          .containsSubsequence("time to find the new partitions empty", "Cutting");
    }
  }

  private void startTopic() {
    TestCluster.createTopic(topic, 3);
    assertThat(command("layout", "--set", "jump", "--execute").exitCode()).isZero();
    load.add(topic, WhileRunning.follower(control));
    Map<String, Object> transactional = new HashMap<>(WhileRunning.follower(control));
    transactional.put("transactional.id", topic + ".writer");
    load.add(topic, transactional);
    load.awaitMore(200);
  }

  private CommandRun resize(int partitions, String... more) {
    CommandRun run =
        command(
            "resize",
            Stream.concat(Stream.of("--partitions", "" + partitions, "--execute"), Stream.of(more))
                .toArray(String[]::new));
    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.err()).contains(", live.");
    return run;
  }

  private CommandRun command(String name, String... more) {
    return stayput(
        Stream.concat(
                Stream.of(
                    name,
                    "--bootstrap-server",
                    TestCluster.bootstrapServers(),
                    "--control-topic",
                    control,
                    "--topic",
                    topic),
                Stream.of(more))
            .toArray(String[]::new));
  }

  private static void assertKeptOrder(Outcome outcome) {
    assertThat(Guarantees.inOrder(outcome)).isEmpty();
    assertThat(Guarantees.nothingLost(outcome)).isEmpty();
  }
}
