package io.stayput.resize.engine;

import io.stayput.control.ControlRecord;
import io.stayput.control.Signal;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.plan.Scope;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Brings running apps to rest at the cut, with nothing left in their repartition topics. */
/*
 * Only revoking a task flushes its caches, and that can put more into a repartition topic. The
 * committed offsets show it; the tasks then get their turn again, once for each cached level.
 */
final class Freezer {
  /**
   * Records flow through this many repartition topics in a row before the first freeze is tried.
   */
  private static final int DRAIN_PASSES = 6;

  private static final Duration LONGEST_GRACE = Duration.ofSeconds(10);

  private final Session session;
  private final Run run;
  private final Signals signals;
  private final Scope scope;
  private Map<TopicPartition, Long> left = Map.of();
  private Duration grace = Duration.ZERO;

  Freezer(Session session, Run run, Signals signals) {
    this.session = session;
    this.run = run;
    this.signals = signals;
    this.scope = run.journal().scope();
  }

  /** {@code cutRecords} go out with the first signal. */
  void drainAndFreeze(List<ControlRecord> cutRecords) {
    Queue<List<ControlRecord>> unsent = new ArrayDeque<>(List.of(cutRecords));
    run.await(
        "the apps to process all that lies before the cut",
        () -> {
          drain(Objects.requireNonNullElse(unsent.poll(), List.of()));
          freeze();
          return undrained();
        },
        pause -> {});
  }

  private void drain(List<ControlRecord> records) {
    Map<TopicPartition, Long> targets = ends();
    signals.send(Phase.DRAIN, signals.current().next(Signal.Stage.DRAIN, targets), records);
    for (int pass = 1; ; pass++) {
      signals.awaitMembers("the apps to reach the cut", targets.keySet());
      Map<TopicPartition, Long> next = ends();
      if (next.equals(targets) || pass == DRAIN_PASSES) {
        break;
      }
      targets = next;
      signals.send(signals.current().next(Signal.Stage.DRAIN, targets));
    }
    Calls.sleep(grace);
  }

  private void freeze() {
    signals.send(signals.current().next(Signal.Stage.FREEZE));
    signals.awaitMembers("the apps to give up their tasks", Set.of());
    signals.send(signals.current().next(Signal.Stage.MOVE));
    signals.awaitInstances();
  }

  private List<TopicPartition> undrained() {
    Map<TopicPartition, Long> ends = ends();
    Map<TopicPartition, Long> positions = new HashMap<>();
    scope
        .sources()
        .forEach(
            (app, sources) -> {
              Map<TopicPartition, Long> own = new HashMap<>(ends);
              own.keySet().removeIf(partition -> !sources.contains(partition.topic()));
              Map<TopicPartition, OffsetAndMetadata> commits = session.groups().offsets(app);
              session
                  .inputs()
                  .lagging(commits, own)
                  .forEach(
                      partition ->
                          positions.put(
                              partition,
                              commits.containsKey(partition)
                                  ? commits.get(partition).offset()
                                  : 0));
            });
    // A task that stood still had its records but was waiting, as max.task.idle.ms makes it.
    if (positions.entrySet().stream().anyMatch(left.entrySet()::contains)) {
      grace = Collections.min(List.of(grace.multipliedBy(2).plusMillis(200), LONGEST_GRACE));
    }
    left = positions;
    return List.copyOf(positions.keySet());
  }

  /** The cut in the inputs, and the ends of the repartition topics. */
  private Map<TopicPartition, Long> ends() {
    Map<TopicPartition, Long> ends = new HashMap<>(signals.current().cut());
    ends.putAll(session.topics().endOffsets(scope.allRepartitions()));
    return scope.readByApps(ends, session.control().view());
  }
}
