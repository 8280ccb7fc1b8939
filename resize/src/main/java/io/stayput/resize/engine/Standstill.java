package io.stayput.resize.engine;

import static java.util.Objects.requireNonNull;

import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.plan.Findings;
import io.stayput.resize.plan.InputCheck;
import io.stayput.resize.plan.Scope;
import java.util.Collection;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Checks that stopped apps stand at a cut: all that they have yet to read is placed by {@code to}.
 */
final class Standstill {
  private final Session session;
  private final ResizeRequest request;
  private final Scope scope;

  Standstill(Session session, ResizeRequest request, Scope scope) {
    this.session = session;
    this.request = request;
    this.scope = scope;
  }

  /**
   * Refuses unless they do.
   *
   * @param begun whether topics have grown, so that the apps can no longer catch up
   * @param moving the inputs whose unread records are this resize's own copies and tombstones
   */
  void check(boolean begun, Set<String> moving) {
    if (scope.sources().isEmpty()) {
      return;
    }
    checkStopped();
    Predicate<ConsumerRecord<byte[], byte[]>> misplaced = misplacedAfterwards();
    boolean grown = begun || wasGrownByHand();
    scope
        .sources()
        .forEach(
            (app, sources) -> {
              Map<TopicPartition, OffsetAndMetadata> commits = session.groups().offsets(app);
              Map<TopicPartition, Long> ends =
                  session
                      .topics()
                      .endOffsets(
                          sources.stream().filter(topic -> !moving.contains(topic)).toList());
              List<TopicPartition> lagging = session.inputs().lagging(commits, ends);
              if (!lagging.isEmpty() && !grown) {
                throw new Refusal(
                    "%s has not processed all of %s: it lags, or the input is still being written. Stop"
                        + " the writers, run the app until it has caught up, and stop it again.",
                    app, Names.some(lagging));
              }
              if (!lagging.isEmpty()) {
                refuseMisplaced(
                    app, commits, ends, record -> !mayWait(record) || misplaced.test(record));
              }
            });
  }

  /** Refuses if an app is running. */
  void checkStopped() {
    List<String> running = session.groups().running(scope.applications());
    if (!running.isEmpty()) {
      throw new Refusal(
          "%s is running. Stop the writers of %s, let the app catch up, and stop it. An instance"
              + " counts as running until its session.timeout.ms has passed (45 s by default).",
          Names.some(running), Names.some(scope.inputs()));
    }
  }

  /** Once the state has moved, refuses if a writer has gone on by the old layout. */
  void checkUnreadInput() {
    Predicate<ConsumerRecord<byte[], byte[]>> misplaced = misplacedAfterwards();
    scope
        .sources()
        .forEach(
            (app, sources) ->
                refuseMisplaced(
                    app,
                    session.groups().offsets(app),
                    session
                        .topics()
                        .endOffsets(sources.stream().filter(scope.inputs()::contains).toList()),
                    misplaced));
  }

  private Predicate<ConsumerRecord<byte[], byte[]>> misplacedAfterwards() {
    return session.inputs().misplacedBy(scope.layout().route().to());
  }

  /** Whether an unread record in its future owner's partition will be processed rightly. */
  private boolean mayWait(ConsumerRecord<byte[], byte[]> record) {
    return scope.inputs().contains(record.topic())
        && !scope.topics(Scope.Role.RECORDS).contains(record.topic());
  }

  private void refuseMisplaced(
      String app,
      Map<TopicPartition, OffsetAndMetadata> commits,
      Map<TopicPartition, Long> ends,
      Predicate<ConsumerRecord<byte[], byte[]>> isMisplaced) {
    if (request.acceptInexact()) {
      return;
    }
    InputCheck inputs = session.inputs();
    Findings misplaced =
        inputs.scan(inputs.positions(commits, ends), ends, isMisplaced, Progress.NONE);
    if (misplaced.count() > 0) {
      throw new Refusal(
          "No exact result is possible: %s has yet to process records that were written for the old"
              + " partitions, and would meet them without their keys' state: %s. Stop their writer."
              + " Then move the app's offsets past them and send them again after the resize, or add"
              + " --accept-inexact to have them processed where they lie.",
          app, misplaced);
    }
  }

  /** An app whose inputs have more partitions than its own topics cannot start. */
  private boolean wasGrownByHand() {
    Map<String, Topic> topics = session.topics().describe(scope.resizedTopics());
    IntSummaryStatistics counts =
        topics.values().stream().mapToInt(Topic::partitions).summaryStatistics();
    return counts.getMin() < counts.getMax()
        || (counts.getMin() > scope.layout().fromCount()
            && session
                .control()
                .layout(requireNonNull(topics.get(scope.inputs().get(0))))
                .isEmpty());
  }

  /** Refuses if the inputs must be quiet, and their ends are no longer {@code ends}. */
  void checkNothingWrittenSince(Map<TopicPartition, Long> ends) {
    Collection<String> quiet =
        scope.sources().isEmpty() || wasGrownByHand()
            ? scope.topics(Scope.Role.RECORDS)
            : scope.inputs();
    List<TopicPartition> written =
        session.topics().endOffsets(quiet).entrySet().stream()
            .filter(end -> !end.getValue().equals(ends.get(end.getKey())))
            .map(Map.Entry::getKey)
            .toList();
    if (!written.isEmpty()) {
      throw new Refusal(
          "The input is still being written: %s. Stop its writers first.", Names.some(written));
    }
  }
}
