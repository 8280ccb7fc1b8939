package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.LoadedApp;
import io.stayput.resize.Progress;
import io.stayput.resize.engine.Engine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.common.GroupState;

/** Takes one loaded app through many small resizes, each of which can meet a fault. */
final class Drill implements AutoCloseable {
  /** Lets the group and the tool give up on a dead instance within seconds. */
  static final Map<String, Object> QUICK_TO_GIVE_UP =
      Map.of(
          "main.consumer.session.timeout.ms", 4_000,
          "main.consumer.heartbeat.interval.ms", 300,
          "stayput.lease.ms", 4_000);

  /** Lets the tool give up on a dead producer within seconds. */
  static final Map<String, Object> QUICK_PRODUCER =
      Map.of(
          "stayput.lease.ms",
          2_000,
          "request.timeout.ms",
          3_000,
          "delivery.timeout.ms",
          4_000,
          "max.block.ms",
          8_000,
          "linger.ms",
          5);

  static final Map<String, Object> EXACTLY_ONCE =
      Map.of(
          "processing.guarantee", "exactly_once_v2",
          "commit.interval.ms", 500,
          "producer.transaction.timeout.ms", 6_000);

  final LoadedApp live = new LoadedApp(2, Map.of());
  private int partitions = 2;

  /** Starts a producer and one instance. */
  @SafeVarargs
  Drill(Map<String, ?>... settings) {
    for (Map<String, ?> some : settings) {
      live.app().configure(some);
    }
    live.addProducer(Map.of());
    live.start(1);
    live.load().awaitMore(200);
  }

  int partitions() {
    return partitions;
  }

  /** Growth where the moment needs it; otherwise back and forth, which keeps the tasks few. */
  int next(Moment moment) {
    return moment.compareTo(Moment.COPY) <= 0 || partitions == 2 ? partitions + 1 : partitions - 1;
  }

  /** Resizes, while the tool stands still at the moment for as long as the fault takes. */
  void resize(Moment moment, Runnable fault) {
    resize(next(moment), Map.of(moment, fault));
  }

  void resize(int count, Map<Moment, Runnable> faults) {
    Map<Moment, Runnable> pending = new ConcurrentHashMap<>(faults);
    Progress strikes =
        (step, total) ->
            pending.keySet().stream()
                .filter(moment -> step.startsWith(moment.step))
                .forEach(moment -> pending.remove(moment).run());
    try (Engine engine = live.engine(strikes)) {
      engine.resize(live.request(count), plan -> assertThat(plan.live()).isTrue());
    }
    assertThat(pending).as("moments that never came").isEmpty();
    partitions = count;
    assertHealthy();
  }

  void resize(int count) {
    resize(count, Map.of());
  }

  /** Begins a resize whose tool dies at the moment, and returns the count that it was after. */
  int killToolAt(Moment moment) {
    int count = next(moment);
    assertThatThrownBy(
            () ->
                resize(
                    moment,
                    () -> {
                      throw new IllegalStateException("The tool has died.");
                    }))
        .hasStackTraceContaining("The tool has died.");
    return count;
  }

  /** What a health check asks. */
  void assertHealthy() {
    live.app().assertAlive();
    assertThat(live.app().instances()).allMatch(it -> it.state().isRunningOrRebalancing());
  }

  /** Waits until the group is stable with this many threads. */
  void awaitMembers(int count) {
    live.app()
        .awaitThat(
            "has " + count + " members",
            () -> {
              ConsumerGroupDescription group = group();
              return group.groupState() == GroupState.STABLE && group.members().size() == count;
            });
  }

  /** Waits until each of this many threads has an active task. */
  void awaitWorkingMembers(int count) {
    live.app()
        .awaitThat(
            "has " + count + " members with tasks",
            () ->
                group().members().stream()
                        .filter(member -> !member.assignment().topicPartitions().isEmpty())
                        .count()
                    == count);
  }

  ConsumerGroupDescription group() throws InterruptedException, ExecutionException {
    return TestCluster.admin()
        .describeConsumerGroups(List.of(live.id()))
        .all()
        .get()
        .get(live.id());
  }

  /** Has {@code stayput verify} read every changelog, unused partitions included. */
  void assertVerified() {
    CommandRun run = live.command("verify", "--application-id", live.id(), "--topic", live.input());
    assertThat(run.exitCode()).as("%s", run).isZero();
  }

  @Override
  public void close() {
    live.close();
  }
}
