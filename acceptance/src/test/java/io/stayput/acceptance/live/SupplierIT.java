package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.LoadedApp;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.acceptance.workload.WhileRunning;
import io.stayput.control.ControlRecord;
import io.stayput.resize.Progress;
import io.stayput.resize.engine.Engine;
import io.stayput.streams.StayputClientSupplier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What {@link StayputClientSupplier} does for an app, and what the plan says to one without it. */
class SupplierIT {
  @Test
  void theGuardNamesAMisplacedRecordAndProcessesNothingOfIt() {
    try (LoadedApp live = new LoadedApp(2, Map.of())) {
      new Input(live.input(), live.controlTopic()).recorded("murmur2");
      int wrong = 1 - Input.owner("murmur2 partitions=2", "stray");
      TopicRecords.write(
          Map.of(), List.of(new ProducerRecord<>(live.input(), wrong, "stray", "1")));

      live.app().start(1);

      assertThatThrownBy(() -> live.app().awaitThat("stops", () -> false))
          .rootCause()
          .hasMessageContainingAll(
              "topic " + live.input(),
              "partition " + wrong + ", at offset 0",
              "belongs in partition " + (1 - wrong),
              "Its producer does not follow that layout");
      assertThat(TopicRecords.readAll(live.id() + ".results")).isEmpty();
      live.app().stop();
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(FollowingProducersIT.threadsOf(live.id())).isEmpty());
    }
  }

  @Test
  void anAppWithoutItsControlTopicSaysSo() {
    try (LoadedApp live = new LoadedApp(1, Map.of("stayput.control.topic", "never-made"))) {
      live.app().start(1);

      assertThatThrownBy(() -> live.app().awaitThat("stops", () -> false))
          .hasStackTraceContaining("control topic never-made: it does not exist");
    }
  }

  /** An open transaction keeps every reader from seeing what is written after it. */
  @Tag("slow")
  @Test
  void whileTheControlTopicIsSilentAnAppWaitsAndCanBeClosed() {
    Map<String, Object> config = TestCluster.clientConfig();
    config.put("transactional.id", TestCluster.uniqueName("silencer"));
    config.put("transaction.timeout.ms", 600_000);
    try (Drill drill = new Drill();
        TestApp other = drill.live.others(UnaryOperator.identity());
        var silencer =
            new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      silencer.initTransactions();
      silencer.beginTransaction();
      var unused =
          silencer.send(ControlRecord.removal("none").toProducerRecord(drill.live.controlTopic()));
      silencer.flush();

      other.start(1);
      KafkaStreams waiting = other.instances().get(0);
      other.awaitThat("waits", () -> waiting.state() == KafkaStreams.State.REBALANCING);
      assertThat(waiting.close(Duration.ofMinutes(1))).isTrue();
      other.awaitThat("has not died", () -> true);

      silencer.abortTransaction();
      drill.resize(3);
      drill.live.assertExact();
    }
  }

  @Test
  void thePlanGivesTheStoppedProcedureToAnAppWithoutTheSupplier() {
    assertPlanRefuses(
        Map.of("default.client.supplier", DefaultKafkaClientSupplier.class),
        "does not use StayputClientSupplier");
  }

  @Test
  void thePlanGivesTheStoppedProcedureToAnAppOnTheStreamsProtocol() {
    assertPlanRefuses(Map.of("group.protocol", "streams"), "group.protocol=streams");
  }

  private static void assertPlanRefuses(Map<String, ?> settings, String cause) {
    try (LoadedApp live = new LoadedApp(1, Map.of());
        TestApp app =
            new TestApp(
                live.id(),
                List.of(live.input()),
                config -> LoadedApp.topology(live.id(), UnaryOperator.identity()))) {
      app.configure(WhileRunning.supplier(live.controlTopic())).configure(settings).start(1);
      TopicRecords.write(Map.of(), List.of(new ProducerRecord<>(live.input(), "key", "1")));
      app.awaitCaughtUp();

      CommandRun plan =
          live.command(
              "resize",
              "--topic",
              live.input(),
              "--application-id",
              live.id(),
              "--partitions",
              "2");

      assertThat(plan.exitCode()).isEqualTo(1);
      assertThat(plan.err()).contains(cause, "let the app catch up, stop it");
    }
  }

  /** It has no committed offset to go on from, unless Stayput sees to one. */
  @Test
  void anAppThatStartedAtTheEndLosesNothingInPartitionsThatWereIdle() {
    try (LoadedApp live = new LoadedApp(2, Map.of("main.consumer.auto.offset.reset", "latest"))) {
      Input input = new Input(live.input(), live.controlTopic());
      TopicRecords.write(Map.of(), List.of(new ProducerRecord<>(live.input(), "skipped", "0")));
      live.start(1);
      AtomicBoolean written = new AtomicBoolean();
      Progress writesWhileFrozen =
          (step, total) -> {
            if (step.startsWith(Moment.RELEASE.step) && !written.getAndSet(true)) {
              TopicRecords.write(input.follower(Map.of()), input.events());
            }
          };

      try (Engine engine = live.engine(writesWhileFrozen)) {
        engine.resize(live.request(3).withTimeout(Duration.ofMinutes(1)));
      }

      live.app()
          .awaitThat(
              "processes them all",
              () -> TopicRecords.readAll(live.id() + ".results").size() == 100);
    }
  }

  @Tag("slow")
  @Test
  void aUsersSupplierIsWrappedAndRebalancesDuringGrowthDoNoHarm() {
    Restless own = new Restless();
    try (Drill drill = new Drill();
        TestApp other = drill.live.others(UnaryOperator.identity())) {
      other
          .configure(Map.of("metadata.max.age.ms", 100))
          .supplying(new StayputClientSupplier(own))
          .start(1);
      drill.awaitMembers(2);
      assertThat(own.made).containsExactlyInAnyOrder("admin", "consumer", "producer", "restore");

      for (int partitions : List.of(3, 4)) {
        own.restless = true;
        drill.resize(
            partitions,
            Map.of(Moment.GROW, own::awaitRebalances, Moment.COPY, () -> own.restless = false));
        // The instance with fresh metadata leads from now on.
        drill.live.app().stop();
        drill.live.app().start(1);
        drill.awaitMembers(2);
        other.awaitThat("has not died", () -> true);
      }

      other.stop();
      drill.live.assertExactButForRepeats();
    }
  }

  /** A user's supplier, whose consumer can be told to ask for one rebalance after another. */
  private static final class Restless extends DefaultKafkaClientSupplier {
    final Set<String> made = ConcurrentHashMap.newKeySet();
    volatile boolean restless;
    private volatile int generation;

    void awaitRebalances() {
      int before = generation;
      await().atMost(Duration.ofMinutes(2)).until(() -> generation >= before + 2);
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
      made.add("admin");
      return super.getAdmin(config);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
      made.add("producer");
      return super.getProducer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
      made.add("restore");
      return super.getRestoreConsumer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
      made.add("consumer");
      return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
        @Override
        public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
          if (restless && groupMetadata().generationId() != generation) {
            generation = groupMetadata().generationId();
            enforceRebalance();
          }
          return super.poll(timeout);
        }
      };
    }
  }
}
