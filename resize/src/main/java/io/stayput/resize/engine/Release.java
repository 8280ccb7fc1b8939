package io.stayput.resize.engine;

import static java.util.Objects.requireNonNull;

import io.stayput.control.ControlRecord;
import io.stayput.control.Cut;
import io.stayput.control.RecordedLayout;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.plan.Change;
import io.stayput.resize.plan.Scope;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** What makes a resize final: offsets for the new partitions, and the layouts and cuts. */
final class Release {
  private final Session session;
  private final Run run;
  private final Scope scope;

  Release(Session session, Run run) {
    this.session = session;
    this.run = run;
    this.scope = run.journal().scope();
  }

  /** Records the resize as done, in one transaction with {@code others}. */
  void finish(List<ControlRecord> others, Collection<String> unattendedApps) {
    Map<String, Topic> topics = session.topics().describe(scope.resizedTopics());
    Map<String, Map<TopicPartition, OffsetAndMetadata>> offsets = new TreeMap<>();
    Map<String, Long> sums = new TreeMap<>();
    for (String app : unattendedApps) {
      Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>(session.groups().offsets(app));
      Map<TopicPartition, OffsetAndMetadata> added = new HashMap<>();
      requireNonNull(scope.sources().get(app)).stream()
          .filter(topics::containsKey)
          .forEach(topic -> added.putAll(newPartitions(topic, commits)));
      offsets.put(app, added);
      commits.putAll(added);
      sums.put(app, Journal.sum(commits));
    }
    List<ControlRecord> records = new ArrayList<>();
    topics
        .values()
        .forEach(
            topic ->
                records.add(
                    new RecordedLayout(
                            topic.name(),
                            topic.id(),
                            run.journal().changeOf(topic.name()).toLayout())
                        .toRecord()));
    // What lies in a repartition topic is history from now on, until the app purges it.
    Map<TopicPartition, Long> drained = session.topics().endOffsets(scope.repartitions());
    scope
        .repartitions()
        .forEach(name -> records.add(cut(requireNonNull(topics.get(name)), drained, 0)));
    records.addAll(others);
    run.record(run.journal().finishedAt(sums), records, offsets);
  }

  /**
   * Without an offset, {@code auto.offset.reset=latest} would skip a new partition's first records.
   * The metadata carries stream time, and the lowest is taken so that no record arrives late by it.
   */
  private Map<TopicPartition, OffsetAndMetadata> newPartitions(
      String topic, Map<TopicPartition, OffsetAndMetadata> commits) {
    String metadata =
        IntStream.range(0, scope.layout().fromCount())
            .mapToObj(partition -> commits.get(new TopicPartition(topic, partition)))
            .filter(commit -> commit != null && Group.streamTime(commit).orElse(-1) >= 0)
            .min(Comparator.comparingLong(commit -> Group.streamTime(commit).orElseThrow()))
            .map(OffsetAndMetadata::metadata)
            .orElse("");
    Map<TopicPartition, OffsetAndMetadata> added = new HashMap<>();
    for (int number = scope.layout().fromCount(); number < scope.layout().toCount(); number++) {
      TopicPartition partition = new TopicPartition(topic, number);
      OffsetAndMetadata existing = commits.get(partition);
      added.put(
          partition, new OffsetAndMetadata(existing == null ? 0 : existing.offset(), metadata));
    }
    return added;
  }

  /** The record of a topic's cut at {@code ends}. */
  ControlRecord cut(Topic topic, Map<TopicPartition, Long> ends, long exactAfter) {
    List<Long> offsets =
        topic.topicPartitions().stream()
            .map(partition -> ends.getOrDefault(partition, 0L))
            .toList();
    Change change = scope.changeOf(topic.name());
    return new Cut(
            topic.name(),
            topic.id(),
            run.journal().number(),
            change.fromLayout(),
            change.toLayout(),
            offsets,
            exactAfter)
        .toRecord();
  }
}
