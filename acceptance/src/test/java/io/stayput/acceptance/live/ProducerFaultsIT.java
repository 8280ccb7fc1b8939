package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.workload.LoadedApp;
import io.stayput.acceptance.workload.TopicRecords;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A producer's process dies or stands still in the middle of a resize. */
@Tag("slow")
class ProducerFaultsIT {
  /** Holds its records for five seconds, and lets the tool give up on it after eighteen. */
  private static final Map<String, Object> SLEEPY =
      Map.of(
          "linger.ms", 5_000,
          "stayput.lease.ms", 2_000,
          "request.timeout.ms", 3_000,
          "delivery.timeout.ms", 8_000,
          "max.block.ms", 8_000,
          "test.outlives.failures", true);

  @Test
  void aProducerIsKilledInEachPhase() throws IOException {
    try (Drill drill = new Drill()) {
      for (Moment moment : EnumSet.range(Moment.GROW, Moment.TOMBSTONE)) {
        try (Child producer = Child.producer(moment.name(), drill.live, Drill.QUICK_PRODUCER)) {
          producer.tell("send");
          drill.resize(
              moment,
              () -> {
                producer.tell("send");
                producer.kill();
              });
        }
      }
      drill.live.assertExact();
    }
  }

  @Test
  void theCutWaitsForWhatAProducerStillHoldsAfterItsLeaseHasRunOut() throws IOException {
    Map<String, Object> settings = Map.of("linger.ms", 5_000, "stayput.lease.ms", 2_000);
    try (Drill drill = new Drill();
        Child producer = Child.producer("sleeper", drill.live, settings)) {
      producer.tell("send");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  drill
                      .live
                      .command("layout", "--topic", drill.live.input())
                      .out()
                      .contains("sleeper"));
      List<CompletableFuture<Void>> woken = new ArrayList<>();

      drill.resize(
          Moment.COPY,
          () -> {
            producer.tell("send");
            producer.freeze();
            woken.add(
                CompletableFuture.runAsync(
                    producer::wake, CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS)));
          });

      woken.forEach(CompletableFuture::join);
      producer.tell("send");
      producer.tell("flush");
      drill.assertHealthy();
      drill.live.assertExact();
    }
  }

  @Test
  void aProducerFrozenForLongerIsNamedAndWhatItStillHeldStopsTheApp() throws IOException {
    try (Drill drill = new Drill();
        Child producer = Child.producer("sleeper", drill.live, SLEEPY)) {
      LoadedApp live = drill.live;
      producer.tell("send");
      producer.tell("flush");
      producer.freeze();

      CommandRun run =
          live.command(
              "resize",
              "--topic",
              live.input(),
              "--application-id",
              live.id(),
              "--partitions",
              "3",
              "--execute");

      assertThat(run.exitCode()).as("%s", run).isZero();
      assertThat(run.err()).contains("sleeper in process " + producer.pid());
      producer.wake();
      producer.tell("send");
      producer.tell("flush");
      live.assertExact();

      producer.tell("send");
      producer.freeze();
      drill.resize(4);
      producer.wake();
      producer.tell("flush");
      assertThatThrownBy(() -> live.app().awaitThat("stops", () -> false))
          .hasStackTraceContaining("Stayput stopped the app: the record in topic " + live.input());
      assertThat(TopicRecords.readAll(live.id() + ".results"))
          .filteredOn(result -> result.key().startsWith("sleeper"))
          .noneMatch(result -> result.value().equals("3 after 0"));
    }
  }
}
