package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.workload.LoadedApp;
import io.stayput.acceptance.workload.TopicRecords;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A producer's process dies or stands still in the middle of a resize. */
@Tag("slow")
class ProducerFaultsIT {
  @Test
  void aProducerIsKilledInEachPhase() throws IOException {
    try (Drill drill = new Drill()) {
      for (Moment moment : EnumSet.range(Moment.GROW, Moment.TOMBSTONE)) {
        try (Child producer = Child.producer(moment.name(), drill.live, Map.of())) {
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
  void aFrozenProducerIsNamedAndWhatItStillHeldStopsTheApp() throws IOException {
    try (Drill drill = new Drill();
        Child producer = Child.producer("sleeper", drill.live, Map.of("linger.ms", 600_000))) {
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
