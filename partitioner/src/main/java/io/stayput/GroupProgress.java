package io.stayput;

import io.stayput.control.Cut;
import io.stayput.control.Positions;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Tells, as one member, whether a consumer group has committed up to a cut. */
/*
 * A group's own commits may never reach a cut: transaction markers, retention, compaction and seeks
 * all leave offsets that no record has. Only a partition's owner can see that, so it commits the cut
 * itself once everything that it has delivered from there is committed.
 */
final class GroupProgress {
  private static final Duration CALL_LIMIT = Duration.ofSeconds(5);

  private final Consumer<?, ?> consumer;
  private final boolean autoCommits;

  /** For each partition, the offset after the last record delivered. */
  private final Map<TopicPartition, Long> delivered = new HashMap<>();

  /** The cuts that were committed here over such gaps. */
  private final Map<TopicPartition, Long> skippedTo = new HashMap<>();

  private final Set<TopicPartition> moved = new HashSet<>();

  GroupProgress(Consumer<?, ?> consumer, Map<String, Object> settings) {
    this.consumer = consumer;
    // Kafka's default is not assumed: a framework such as Spring turns it off behind the settings.
    this.autoCommits =
        Boolean.parseBoolean(
            String.valueOf(settings.get(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG)).strip());
  }

  <K, V> void delivered(ConsumerRecords<K, V> records) {
    for (TopicPartition partition : records.partitions()) {
      List<ConsumerRecord<K, V>> some = records.records(partition);
      delivered.put(partition, some.get(some.size() - 1).offset() + 1);
    }
  }

  /** Takes note of a seek. */
  void moved(TopicPartition partition, long offset) {
    delivered.computeIfPresent(partition, (same, last) -> Math.min(last, offset));
    skippedTo.remove(partition);
    moved.add(partition);
  }

  /** A user's commits, without those that would only undo a skip by repeating an earlier one. */
  Map<TopicPartition, OffsetAndMetadata> keepingSkips(
      Map<TopicPartition, OffsetAndMetadata> commits) {
    if (skippedTo.isEmpty()) {
      return commits;
    }
    Map<TopicPartition, OffsetAndMetadata> kept = new HashMap<>(commits);
    kept.replaceAll(
        (partition, commit) -> {
          long cut = skippedTo.getOrDefault(partition, 0L);
          boolean repeats =
              commit.offset() < cut && commit.offset() == delivered.getOrDefault(partition, -1L);
          return repeats ? new OffsetAndMetadata(cut, commit.metadata()) : commit;
        });
    return kept;
  }

  /** Whether this consumer knows where it stands in each of its partitions of the cut's topic. */
  boolean hasStarted(Cut cut) {
    return !positions(cut).containsValue(-1L);
  }

  /**
   * Whether records from behind the cut had been processed in one of this consumer's partitions.
   */
  boolean isBehind(Cut cut) {
    Map<TopicPartition, Long> offsets = positions(cut);
    if (!consumer.subscription().isEmpty()) {
      Map<TopicPartition, OffsetAndMetadata> commits = consumer.committed(offsets.keySet());
      offsets.replaceAll((partition, position) -> offset(commits.get(partition)));
    }
    return offsets.entrySet().stream()
        .anyMatch(at -> at.getValue() > cut.offset(at.getKey().partition()));
  }

  /** Call it between polls, when all that was delivered has been handled or is left uncommitted. */
  boolean hasPassed(Cut cut) {
    Map<TopicPartition, Long> positions = positions(cut);
    boolean reached =
        positions.entrySet().stream()
            .allMatch(at -> at.getValue() >= cut.offset(at.getKey().partition()));
    // A consumer that picks its own partitions has no other members to wait for.
    if (consumer.subscription().isEmpty()
        || (!reached && Collections.disjoint(moved, positions.keySet()))) {
      return reached;
    }
    Set<TopicPartition> before =
        IntStream.range(0, cut.from().partitions().orElseThrow())
            .filter(number -> cut.offset(number) > 0)
            .mapToObj(number -> new TopicPartition(cut.topic(), number))
            .collect(Collectors.toSet());
    try {
      Map<TopicPartition, OffsetAndMetadata> commits =
          new HashMap<>(consumer.committed(before, CALL_LIMIT));
      Map<TopicPartition, OffsetAndMetadata> own = ownCommits(cut, before, positions, commits);
      if (!own.isEmpty()) {
        consumer.commitSync(own, CALL_LIMIT);
        own.forEach((partition, commit) -> skippedTo.put(partition, commit.offset()));
        commits.putAll(own);
      }
      positions.forEach(
          (partition, position) -> {
            if (position >= 0) {
              moved.remove(partition);
            }
          });
      return reached
          && before.stream()
              .allMatch(
                  partition -> offset(commits.get(partition)) >= cut.offset(partition.partition()));
    } catch (RetriableException
        | RebalanceInProgressException
        | CommitFailedException tryAgainLater) {
      return false;
    }
  }

  private Map<TopicPartition, OffsetAndMetadata> ownCommits(
      Cut cut,
      Set<TopicPartition> before,
      Map<TopicPartition, Long> positions,
      Map<TopicPartition, OffsetAndMetadata> commits) {
    Map<TopicPartition, OffsetAndMetadata> own = new HashMap<>();
    positions.forEach(
        (partition, position) -> {
          OffsetAndMetadata commit = commits.get(partition);
          long committed = offset(commit);
          long end = cut.offset(partition.partition());
          boolean settled = autoCommits || delivered.getOrDefault(partition, -1L) <= committed;
          boolean skips = committed < end && position >= end && settled;
          // After a seek back, the old commit would let the other members run ahead.
          boolean rewinds =
              moved.contains(partition) && position >= 0 && position < end && committed >= end;
          if (before.contains(partition) && (skips || rewinds)) {
            own.put(
                partition,
                new OffsetAndMetadata(
                    Math.min(position, end), commit == null ? "" : commit.metadata()));
          }
        });
    return own;
  }

  /**
   * This consumer's positions in the partitions that the cut has, or -1 where one is not known yet.
   */
  private Map<TopicPartition, Long> positions(Cut cut) {
    Map<TopicPartition, Long> positions = new HashMap<>();
    int partitions =
        Math.max(cut.from().partitions().orElseThrow(), cut.to().partitions().orElseThrow());
    for (TopicPartition partition : consumer.assignment()) {
      if (partition.topic().equals(cut.topic()) && partition.partition() < partitions) {
        long position = Positions.of(consumer, partition);
        // Nothing that the old layout placed lies in a partition that it did not use.
        boolean unused = partition.partition() >= cut.from().partitions().orElseThrow();
        positions.put(
            partition,
            unused && position >= 0
                ? Math.max(position, cut.offset(partition.partition()))
                : position);
      }
    }
    return positions;
  }

  private static long offset(@Nullable OffsetAndMetadata commit) {
    return commit == null ? -1 : commit.offset();
  }
}
