package io.stayput.resize.cluster;

import static java.util.Objects.requireNonNull;

import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;

/** Reads ranges of partitions, on as many threads as there are cores. */
public final class LogReader implements AutoCloseable {
  /** A thread reads about this much at a time, so that few ledgers compete for memory. */
  private static final int SHARE_OFFSETS = 4_000_000;

  /** Each poll costs time for every partition that is assigned. */
  private static final int SHARE_PARTITIONS = 64;

  private static final int FETCH_WAIT_MILLIS = 5;
  private static final Duration POLL = Duration.ofMillis(20);

  private final Connection connection;
  private final IsolationLevel isolation;
  private final Throttle throttle;
  private final Duration stallLimit;
  private final Deque<KafkaConsumer<byte[], byte[]>> idle = new ConcurrentLinkedDeque<>();

  /** The offsets from {@code start} up to {@code end}. One thread calls the sink, in order. */
  public record Range(TopicPartition partition, long start, long end, Sink sink) {}

  /** Takes a partition's records. */
  public interface Sink {
    void accept(ConsumerRecord<byte[], byte[]> record);

    /** Takes all that one poll has brought. */
    default void acceptAll(List<ConsumerRecord<byte[], byte[]>> records) {
      records.forEach(this::accept);
    }

    /** Retention has removed unread records, and with them all that came before. */
    default void skipped() {}

    /** The range has been read to its end. */
    default void finished() {}
  }

  public LogReader(
      Connection connection, IsolationLevel isolation, Throttle throttle, Duration stallLimit) {
    this.connection = connection;
    this.isolation = isolation;
    this.throttle = throttle;
    this.stallLimit = stallLimit;
  }

  /** Reads the ranges, at most one for each partition, waiting out open transactions in them. */
  public void read(Collection<Range> ranges, Progress progress) {
    List<Range> largestFirst =
        ranges.stream()
            .filter(range -> range.start() < range.end())
            .sorted(Comparator.comparingLong(range -> range.start() - range.end()))
            .toList();
    long offsets = largestFirst.stream().mapToLong(range -> range.end() - range.start()).sum();
    long wanted = Math.max(offsets / SHARE_OFFSETS, largestFirst.size() / SHARE_PARTITIONS);
    long count = Math.min(largestFirst.size(), (wanted / Workers.THREADS + 1) * Workers.THREADS);
    List<Share> shares = Stream.generate(Share::new).limit(count).toList();
    for (int i = 0; i < largestFirst.size(); i++) {
      shares.get(i % shares.size()).add(largestFirst.get(i));
    }
    Workers.forEach(shares, share -> read(share, progress));
  }

  private void read(Share share, Progress progress) {
    KafkaConsumer<byte[], byte[]> consumer =
        Objects.requireNonNullElseGet(
            idle.poll(), () -> connection.consumer(isolation, FETCH_WAIT_MILLIS, "none"));
    try {
      consumer.assign(share.ranges.keySet());
      consumer.resume(share.ranges.keySet());
      share.positions.forEach(consumer::seek);
      long lastAdvance = System.nanoTime();
      while (!share.ranges.isEmpty()) {
        try {
          throttle.pass(share.deliver(consumer.poll(POLL)));
        } catch (OffsetOutOfRangeException e) {
          share.skipRemoved(consumer, e);
        }
        long advance = share.follow(consumer);
        if (advance > 0) {
          progress.advance(advance);
          lastAdvance = System.nanoTime();
        } else if (System.nanoTime() - lastAdvance > stallLimit.toNanos()) {
          throw new Refusal(
              "Reading %s made no progress for %d s: a transaction there is still open, or a leader"
                  + " is down. 'kafka-transactions find-hanging' shows the former. Then run the same"
                  + " command again.",
              Names.some(share.ranges.keySet()), stallLimit.toSeconds());
        }
      }
    } catch (LogTruncationException e) {
      throw truncated(e.partitions());
    } finally {
      idle.add(consumer);
    }
  }

  /** How many offsets lie before the ends. A partition without a start counts from 0. */
  public static long offsets(Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream()
        .mapToLong(end -> end.getValue() - starts.getOrDefault(end.getKey(), 0L))
        .sum();
  }

  /** The size of a record's key and value. */
  public static int bytes(ConsumerRecord<byte[], byte[]> record) {
    return Math.max(record.serializedKeySize(), 0) + Math.max(record.serializedValueSize(), 0);
  }

  /** For logs that no longer hold all that was read from them. */
  public static Refusal truncated(Collection<TopicPartition> partitions) {
    return new Refusal(
        "%s lost its newest records during this run, through an unclean leader election or because"
            + " the topic was made again. Check that its data is whole, and run the same command again.",
        Names.some(partitions));
  }

  /** The unfinished ranges that one consumer reads together, and how far each has come. */
  private static final class Share {
    final Map<TopicPartition, Range> ranges = new HashMap<>();
    final Map<TopicPartition, Long> positions = new HashMap<>();

    void add(Range range) {
      ranges.put(range.partition(), range);
      positions.put(range.partition(), range.start());
    }

    /** Returns how many bytes that was. */
    long deliver(ConsumerRecords<byte[], byte[]> records) {
      long bytes = 0;
      for (TopicPartition partition : records.partitions()) {
        Range range = requireNonNull(ranges.get(partition));
        List<ConsumerRecord<byte[], byte[]>> polled = records.records(partition);
        int wanted = 0;
        for (ConsumerRecord<byte[], byte[]> record : polled) {
          if (record.offset() < range.end()) {
            wanted++;
            bytes += bytes(record);
          }
        }
        range.sink().acceptAll(polled.subList(0, wanted));
      }
      return bytes;
    }

    /** A consumer left to reset itself would skip records, or read them again, without a word. */
    void skipRemoved(KafkaConsumer<byte[], byte[]> consumer, OffsetOutOfRangeException outside) {
      Map<TopicPartition, Long> starts = consumer.beginningOffsets(ranges.keySet());
      outside
          .offsetOutOfRangePartitions()
          .forEach(
              (partition, offset) -> {
                if (offset >= starts.getOrDefault(partition, Long.MAX_VALUE)) {
                  throw truncated(List.of(partition));
                }
              });
      starts.forEach(
          (partition, start) -> {
            if (position(consumer, partition) < start) {
              consumer.seek(partition, start);
              requireNonNull(ranges.get(partition)).sink().skipped();
            }
          });
    }

    /** Drops the finished ranges, and returns how many offsets were read since the last call. */
    long follow(KafkaConsumer<byte[], byte[]> consumer) {
      long advance = 0;
      for (Iterator<Range> unfinished = ranges.values().iterator(); unfinished.hasNext(); ) {
        Range range = unfinished.next();
        long position = Math.min(position(consumer, range.partition()), range.end());
        advance += position - requireNonNull(positions.put(range.partition(), position));
        if (position == range.end()) {
          consumer.pause(List.of(range.partition()));
          unfinished.remove();
          range.sink().finished();
        }
      }
      return advance;
    }

    /** After a change of leader, Kafka holds the position back until the new one confirms it. */
    private long position(KafkaConsumer<byte[], byte[]> consumer, TopicPartition partition) {
      try {
        return consumer.position(partition, Duration.ZERO);
      } catch (TimeoutException unconfirmed) {
        return requireNonNull(positions.get(partition));
      }
    }
  }

  @Override
  public void close() {
    idle.forEach(
        consumer ->
            Utils.closeQuietly(
                () -> consumer.close(CloseOptions.timeout(Duration.ZERO)), "reader"));
  }
}
