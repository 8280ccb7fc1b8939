package io.stayput.resize.audit;

import static java.util.Objects.requireNonNull;

import io.stayput.control.Cut;
import io.stayput.keys.KeyReader;
import io.stayput.placement.Placement;
import io.stayput.resize.Progress;
import io.stayput.resize.audit.TopicSample.Sighting;
import io.stayput.resize.cluster.LogReader;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.Topics;
import io.stayput.resize.plan.InputCheck;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Reads the end of a topic. It joins no group and commits nothing. */
public record Sampler(Topics topics, LogReader reader, KeyReader keys, Progress progress) {
  /** Enough offsets to get past the transaction markers at the start of a partition. */
  private static final int FIRST_OFFSETS = 10;

  /** Reads about {@code limit} of the newest records. */
  public TopicSample sample(String topic, int limit) {
    return sample(topics.describe(topic), null, limit);
  }

  /** Leaves out what was written before {@code cut}, or by producers that had yet to notice it. */
  TopicSample sample(Topic topic, @Nullable Cut cut, int limit) {
    Map<TopicPartition, Long> starts = topics.startOffsets(List.of(topic.name()));
    Map<TopicPartition, Long> ends = topics.endOffsets(List.of(topic.name()));
    Predicate<ConsumerRecord<byte[], byte[]>> late = late(cut, topic);
    List<Part> parts = new ArrayList<>();
    for (TopicPartition partition : topic.topicPartitions()) {
      long start = requireNonNull(starts.get(partition));
      long end = requireNonNull(ends.get(partition));
      long from = cut == null ? start : Math.max(start, cut.offset(partition.partition()));
      parts.add(new Part(partition, Math.min(from, end), end, late));
    }
    double share = (double) limit / Math.max(limit, parts.stream().mapToLong(Part::size).sum());
    List<LogReader.Range> tails = parts.stream().map(part -> part.tail(share)).toList();
    progress.step(
        "Sampling " + topic.name(), tails.stream().mapToLong(r -> r.end() - r.start()).sum());
    reader.read(tails, progress);
    reader.read(parts.stream().map(part -> part.head(share)).toList(), Progress.NONE);

    Map<Integer, Long> oldest = new HashMap<>();
    parts.stream()
        .filter(part -> part.oldest != Long.MAX_VALUE)
        .forEach(part -> oldest.put(part.partition.partition(), part.oldest));
    return new TopicSample(
        topic.name(),
        parts.stream().flatMap(part -> part.sightings.values().stream()).toList(),
        parts.stream().map(part -> part.records).toList(),
        parts.stream().mapToLong(part -> part.nullKeys).sum(),
        oldest);
  }

  private Predicate<ConsumerRecord<byte[], byte[]>> late(@Nullable Cut cut, Topic topic) {
    if (cut == null) {
      return record -> false;
    }
    Placement before = keys.bind(cut.from().placement(topic.partitions()), topic.name());
    Placement after = keys.bind(cut.to().placement(topic.partitions()), topic.name());
    return record ->
        record.timestamp() < cut.exactAfter()
            && InputCheck.isMisplaced(record, after)
            && !InputCheck.isMisplaced(record, before);
  }

  /** One partition's share of a sample. One thread at a time fills it. */
  private static final class Part {
    private final TopicPartition partition;
    private final long start;
    private final long end;
    private final Predicate<ConsumerRecord<byte[], byte[]>> leftOut;
    private final Map<Bytes, Sighting> sightings = new LinkedHashMap<>();
    private long records;
    private long nullKeys;
    private long oldest = Long.MAX_VALUE;

    Part(
        TopicPartition partition,
        long start,
        long end,
        Predicate<ConsumerRecord<byte[], byte[]>> leftOut) {
      this.partition = partition;
      this.start = start;
      this.end = end;
      this.leftOut = leftOut;
    }

    long size() {
      return end - start;
    }

    /** Empty if the tail is all there is. */
    LogReader.Range head(double share) {
      return new LogReader.Range(
          partition, start, Math.min(tail(share).start(), start + FIRST_OFFSETS), this::noteTime);
    }

    LogReader.Range tail(double share) {
      return new LogReader.Range(partition, end - (long) Math.ceil(size() * share), end, this::add);
    }

    private void noteTime(ConsumerRecord<byte[], byte[]> record) {
      oldest = Math.min(oldest, record.timestamp());
    }

    private void add(ConsumerRecord<byte[], byte[]> record) {
      noteTime(record);
      if (leftOut.test(record)) {
        return;
      }
      records++;
      if (record.key() == null) {
        nullKeys++;
      } else {
        Bytes key = Bytes.wrap(record.key());
        Sighting seen =
            new Sighting(key, record.partition(), 1, record.timestamp(), record.value() == null);
        sightings.merge(key, seen, Sighting::plus);
      }
    }
  }
}
