package io.stayput.resize.plan;

import static java.util.Objects.requireNonNull;

import io.stayput.control.Cut;
import io.stayput.control.Placements;
import io.stayput.control.Reroute;
import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.placement.UnreadableKeyException;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.LogReader;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * Compares the records of inputs and repartition topics with a layout and with an app's offsets.
 */
public final class InputCheck {
  /** Offsets read at the end of each partition. Changelogs, in contrast, are checked whole. */
  private static final int SAMPLE = 200;

  /**
   * Offsets read at first in search of a record. Markers and aborted records can fill any number.
   */
  private static final int FIRST_LOOK = 1_000;

  private final Topics topics;
  private final LogReader reader;
  private final ControlLog control;
  private final KeyReader keys;
  private final Placements placements;

  public InputCheck(Topics topics, LogReader reader, ControlLog control, KeyReader keys) {
    this.topics = topics;
    this.reader = reader;
    this.control = control;
    this.keys = keys;
    this.placements = new Placements(keys);
  }

  /** The newest records before {@code ends} that {@code placement} would have put elsewhere. */
  public Findings misplacedBefore(
      Topic topic, Placement placement, Map<TopicPartition, Long> ends) {
    Optional<Cut> cut = control.lastCut(topic);
    long lastGrowth =
        cut.map(Cut::exactAfter)
            .orElseGet(() -> firstTimestamp(topic, placement.partitions() - 1, ends));
    Predicate<ConsumerRecord<byte[], byte[]>> isMisplaced = misplacedBy(placement);
    Findings misplaced = new Findings();
    List<LogReader.Range> ranges = new ArrayList<>();
    for (TopicPartition partition : topic.topicPartitions()) {
      long end = ends.getOrDefault(partition, 0L);
      long start =
          Math.max(end - SAMPLE, cut.map(last -> last.offset(partition.partition())).orElse(0L));
      ranges.add(
          range(
              partition,
              start,
              end,
              record -> {
                // A quiet partition may end with records from before an earlier growth.
                if (record.timestamp() >= lastGrowth && isMisplaced.test(record)) {
                  misplaced.add(record);
                }
              }));
    }
    reader.read(ranges, Progress.NONE);
    return misplaced;
  }

  /** A range without the misplaced records that have been sent to their owners, as apps see it. */
  private LogReader.Range range(
      TopicPartition partition, long start, long end, LogReader.Sink sink) {
    String topic = partition.topic();
    List<Reroute> reroutes =
        hasReroutes(topic)
            ? control.view().reroutes(topic, topics.describe(topic).id())
            : List.of();
    return new LogReader.Range(
        partition,
        start,
        end,
        reroutes.isEmpty()
            ? sink
            : record -> {
              if (reroutes.stream()
                  .noneMatch(
                      reroute -> reroute.covers(record, layout -> placement(layout, topic)))) {
                sink.accept(record);
              }
            });
  }

  private boolean hasReroutes(String topic) {
    return !control.view().reroutes(topic, Uuid.ZERO_UUID.toString()).isEmpty();
  }

  /** The placement of a layout that has {@code partitions=N}, for the keys of a topic. */
  public Placement placement(Layout layout, String topic) {
    return placements.of(layout, topic);
  }

  /** Refuses if {@code placement} cannot read the key of one of the topics' newest records. */
  public void checkReadable(List<String> names, Placement placement) {
    Map<TopicPartition, Long> ends = topics.endOffsets(names);
    Map<TopicPartition, Long> starts = new HashMap<>(ends);
    starts.replaceAll((partition, end) -> Math.max(end - SAMPLE, 0));
    Predicate<ConsumerRecord<byte[], byte[]>> placing = misplacedBy(placement);
    scan(starts, ends, placing, Progress.NONE);
  }

  private long firstTimestamp(Topic topic, int number, Map<TopicPartition, Long> ends) {
    TopicPartition partition = new TopicPartition(topic.name(), number);
    AtomicLong first = new AtomicLong(Long.MIN_VALUE);
    long end = Math.min(1, ends.getOrDefault(partition, 0L));
    reader.read(
        List.of(new LogReader.Range(partition, 0, end, record -> first.set(record.timestamp()))),
        Progress.NONE);
    return first.get();
  }

  /** Where an app has records to process. Transaction markers and aborted records do not count. */
  public List<TopicPartition> lagging(
      Map<TopicPartition, OffsetAndMetadata> commits, Map<TopicPartition, Long> ends) {
    Set<TopicPartition> lagging = ConcurrentHashMap.newKeySet();
    Map<TopicPartition, Long> unread = positions(commits, ends);
    for (long look = FIRST_LOOK; !unread.isEmpty(); look *= 2) {
      List<LogReader.Range> ranges = new ArrayList<>();
      for (Map.Entry<TopicPartition, Long> next : unread.entrySet()) {
        TopicPartition partition = next.getKey();
        long stop = Math.min(next.getValue() + look, requireNonNull(ends.get(partition)));
        ranges.add(range(partition, next.setValue(stop), stop, record -> lagging.add(partition)));
      }
      reader.read(ranges, Progress.NONE);
      unread.entrySet().removeAll(ends.entrySet());
      unread.keySet().removeAll(lagging);
    }
    return ends.keySet().stream().filter(lagging::contains).toList();
  }

  /** The records from {@code starts} on that {@code isMisplaced} picks. */
  public Findings scan(
      Map<TopicPartition, Long> starts,
      Map<TopicPartition, Long> ends,
      Predicate<ConsumerRecord<byte[], byte[]>> isMisplaced,
      Progress progress) {
    Findings misplaced = new Findings();
    List<LogReader.Range> ranges = new ArrayList<>();
    ends.forEach(
        (partition, end) ->
            ranges.add(
                range(
                    partition,
                    starts.getOrDefault(partition, 0L),
                    end,
                    record -> {
                      if (isMisplaced.test(record)) {
                        misplaced.add(record);
                      }
                    })));
    reader.read(ranges, progress);
    return misplaced;
  }

  /** Where an app would go on in each of the partitions. */
  public Map<TopicPartition, Long> positions(
      Map<TopicPartition, OffsetAndMetadata> commits, Map<TopicPartition, Long> ends) {
    Map<TopicPartition, Long> positions = new HashMap<>();
    ends.keySet()
        .forEach(
            partition ->
                positions.put(
                    partition,
                    commits.containsKey(partition) ? commits.get(partition).offset() : 0));
    Set<String> farBehind = new HashSet<>();
    positions.forEach(
        (partition, position) -> {
          if (requireNonNull(ends.get(partition)) - position > FIRST_LOOK) {
            farBehind.add(partition.topic());
          }
        });
    // Retention may have removed what lies between.
    topics
        .startOffsets(farBehind)
        .forEach(
            (partition, start) ->
                positions.computeIfPresent(
                    partition, (same, position) -> Math.max(position, start)));
    return positions;
  }

  /** Each partition's last record that has a key, unless that is a tombstone. */
  List<ConsumerRecord<byte[], byte[]>> lastRecords(Map<TopicPartition, Long> ends) {
    Map<TopicPartition, ConsumerRecord<byte[], byte[]>> last = new ConcurrentHashMap<>();
    List<LogReader.Range> ranges = new ArrayList<>();
    ends.forEach(
        (partition, end) ->
            ranges.add(
                new LogReader.Range(
                    partition,
                    Math.max(end - SAMPLE, 0),
                    end,
                    record -> {
                      if (record.key() != null && record.value() != null) {
                        last.put(partition, record);
                      }
                    })));
    reader.read(ranges, Progress.NONE);
    return List.copyOf(last.values());
  }

  /** {@link #isMisplaced} for the records of any topic, whose keys it decodes where needed. */
  public Predicate<ConsumerRecord<byte[], byte[]>> misplacedBy(Placement placement) {
    Map<String, Placement> bound = new ConcurrentHashMap<>();
    Function<String, Placement> bind = topic -> keys.bind(placement, topic);
    return record -> isMisplaced(record, bound.computeIfAbsent(record.topic(), bind));
  }

  /** Refuses a record whose key the placement cannot read. */
  public static boolean isMisplaced(ConsumerRecord<byte[], byte[]> record, Placement placement) {
    try {
      return record.key() != null && placement.partition(record.key()) != record.partition();
    } catch (UnreadableKeyException e) {
      throw new Refusal(
          "%s-%d at offset %d: %s",
          record.topic(), record.partition(), record.offset(), e.getMessage());
    }
  }
}
