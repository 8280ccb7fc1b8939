package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.workload.TestApp;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.engine.Engine;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.apache.kafka.streams.KafkaStreams;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Instances of the app come, die and stall in the middle of resizes. */
@Tag("slow")
class InstanceFaultsIT {
  private static final Set<Moment> PHASES = EnumSet.range(Moment.GROW, Moment.TOMBSTONE);

  @Test
  void anAtLeastOnceInstanceIsKilledInEachPhase() throws IOException {
    try (Drill drill = new Drill(Drill.QUICK_TO_GIVE_UP)) {
      for (Moment moment : PHASES) {
        try (Child instance = Child.instance(drill.live)) {
          drill.awaitWorkingMembers(2);
          drill.resize(moment, instance::kill);
        }
        drill.awaitMembers(1);
      }
      drill.live.assertExactButForRepeats();
      drill.assertVerified();
    }
  }

  /** The only member of a group is its leader, and stays so when another joins. */
  @Test
  void anExactlyOnceAppGainsAnInstanceAndLosesItsLeaderInEachPhase() throws IOException {
    try (Drill drill = new Drill(Drill.QUICK_TO_GIVE_UP, Drill.EXACTLY_ONCE)) {
      for (Moment moment : PHASES) {
        drill.live.app().stop();
        try (Child leader = Child.instance(drill.live)) {
          drill.awaitWorkingMembers(1);
          drill.resize(
              moment,
              () -> {
                drill.live.app().start(1);
                drill.awaitMembers(2);
                leader.kill();
              });
        }
        drill.awaitMembers(1);
      }
      drill.live.assertExact();
      drill.assertVerified();
    }
  }

  @Test
  void anExactlyOnceProcessIsFrozenThroughAResizeAndWoken() throws IOException {
    try (Drill drill = new Drill(Drill.QUICK_TO_GIVE_UP, Drill.EXACTLY_ONCE);
        Child instance = Child.instance(drill.live)) {
      drill.awaitWorkingMembers(2);

      drill.resize(3, Map.of(Moment.CUT, instance::freeze, Moment.TOMBSTONE, instance::wake));

      drill.awaitMembers(2);
      drill.live.load().awaitMore(200);
      instance.kill();
      drill.live.assertExact();
      drill.assertVerified();
    }
  }

  @Test
  void aStalledThreadThatWakesAfterTheFreezeWritesNothing() {
    Stall stall = new Stall();
    try (Drill drill = new Drill(Drill.QUICK_TO_GIVE_UP);
        TestApp stalling = drill.live.others(stall)) {
      stalling.configure(Map.of("main.consumer.max.poll.interval.ms", 5_000)).start(1);
      drill.awaitWorkingMembers(2);
      drill.resize(3, Map.of(Moment.CUT, stall::begin, Moment.TOMBSTONE, stall::end));
      stalling.awaitThat("is back", () -> drill.group().members().size() == 2);

      // Once more, and it sleeps until the app has gone on.
      stalling.stop();
      stalling.start(1);
      drill.awaitWorkingMembers(2);
      drill.resize(2, Map.of(Moment.CUT, stall::begin));
      drill.live.load().awaitMore(200);
      stall.end();
      stalling.awaitThat("is back", () -> drill.group().members().size() == 2);

      stalling.stop();
      drill.live.assertExactButForRepeats();
      drill.assertVerified();
    }
  }

  @Test
  void aStalledMemberIsNamedWhenTheTimeIsUp() {
    Stall stall = new Stall();
    try (Drill drill = new Drill();
        TestApp stalling = drill.live.others(stall)) {
      stalling.configure(Map.of("client.id", "sleeper")).start(1);
      drill.awaitWorkingMembers(2);
      stall.begin();
      try (Engine engine = drill.live.engine(Progress.NONE)) {
        ResizeRequest hasty = drill.live.request(3).withTimeout(Duration.ofSeconds(1));
        await()
            .atMost(Duration.ofMinutes(2))
            .untilAsserted(
                () ->
                    assertThatThrownBy(() -> engine.resize(hasty))
                        .hasMessageContainingAll(
                            "Waited 1 s for the apps", "sleeper-StreamThread-1"));
      } finally {
        stall.endUnharmed();
      }
      drill.resize(3);
      stalling.stop();
      drill.live.assertExact();
    }
  }

  @Test
  void staticMembersRestartInEachPhaseTheLeaderAmongThem() {
    try (Drill drill =
            new Drill(
                Map.of("main.consumer.group.instance.id", "leader", "num.standby.replicas", 1));
        TestApp other = drill.live.others(UnaryOperator.identity())) {
      other.configure(Map.of("main.consumer.group.instance.id", "other")).start(1);
      drill.awaitWorkingMembers(2);
      for (Moment moment : PHASES) {
        drill.resize(moment, () -> restart(drill.live.app()));
      }
      // A leader that returns after growth gets its old assignment, and makes none.
      drill.resize(5, Map.of(Moment.FREEZE, () -> restart(other)));
      restart(drill.live.app());
      drill
          .live
          .app()
          .awaitThat(
              "reads every partition",
              () ->
                  drill.group().members().stream()
                          .flatMap(member -> member.assignment().topicPartitions().stream())
                          .filter(partition -> partition.topic().equals(drill.live.input()))
                          .count()
                      == 5);
      other.stop();
      drill.live.assertExactButForRepeats();
      drill.assertVerified();
    }
  }

  /** A plain close leaves a static member in its group. */
  private static void restart(TestApp app) {
    app.instances().forEach(KafkaStreams::close);
    app.stop();
    app.start(1);
  }

  /** Holds a stream thread in the middle of an event, which it spoils when it goes on. */
  private static final class Stall implements UnaryOperator<String> {
    private final AtomicBoolean armed = new AtomicBoolean();
    private volatile boolean reached;
    private volatile CompletableFuture<Boolean> spoils = new CompletableFuture<>();

    void begin() {
      reached = false;
      spoils = new CompletableFuture<Boolean>().completeOnTimeout(false, 3, TimeUnit.MINUTES);
      armed.set(true);
      await().atMost(Duration.ofMinutes(2)).until(() -> reached);
    }

    void end() {
      spoils.complete(true);
    }

    void endUnharmed() {
      spoils.complete(false);
    }

    @Override
    public String apply(String number) {
      if (!armed.getAndSet(false)) {
        return number;
      }
      reached = true;
      return spoils.join() ? "0" : number;
    }
  }
}
