package io.stayput.resize.cluster;

import static java.util.Objects.requireNonNull;

import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** Reads ranges of partitions, on as many threads as there are cores. */
public final class LogReader implements AutoCloseable {
  private static final int MAX_THREADS = 16;
  private static final int FETCH_WAIT_MILLIS = 5;
  private static final Duration POLL = Duration.ofMillis(20);

  private final Connection connection;
  private final IsolationLevel isolation;
  private final Throttle throttle;
  private final Duration stallLimit;
  private final int threads = Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);
  private final ExecutorService pool = Executors.newCachedThreadPool();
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
    int workers = Math.min(threads, largestFirst.size());
    AtomicBoolean failed = new AtomicBoolean();
    List<CompletableFuture<Void>> running = new ArrayList<>();
    for (int worker = 0; worker < workers; worker++) {
      Map<TopicPartition, Range> share = new HashMap<>();
      for (int i = worker; i < largestFirst.size(); i += workers) {
        share.put(largestFirst.get(i).partition(), largestFirst.get(i));
      }
      running.add(
          CompletableFuture.runAsync(() -> read(share, progress, failed), pool)
              .whenComplete((done, failure) -> failed.compareAndSet(false, failure != null)));
    }
    Calls.get(CompletableFuture.allOf(running.toArray(CompletableFuture[]::new)));
  }

  private void read(Map<TopicPartition, Range> share, Progress progress, AtomicBoolean failed) {
    KafkaConsumer<byte[], byte[]> consumer =
        Objects.requireNonNullElseGet(
            idle.poll(), () -> connection.consumer(isolation, FETCH_WAIT_MILLIS));
    try {
      consumer.assign(share.keySet());
      consumer.resume(share.keySet());
      share.forEach((partition, range) -> consumer.seek(partition, range.start()));
      long left = share.values().stream().mapToLong(range -> range.end() - range.start()).sum();
      long lastAdvance = System.nanoTime();
      while (!share.isEmpty() && !failed.get()) {
        deliver(consumer.poll(POLL), share);
        long stillLeft = dropFinished(consumer, share);
        if (stillLeft < left) {
          progress.advance(left - stillLeft);
          left = stillLeft;
          lastAdvance = System.nanoTime();
        } else if (System.nanoTime() - lastAdvance > stallLimit.toNanos()) {
          throw new Refusal(
              "Reading %s made no progress for %d s: a transaction there is still open, or a leader"
                  + " is down. 'kafka-transactions find-hanging' shows the former. Then run the same"
                  + " command again.",
              Names.some(share.keySet()), stallLimit.toSeconds());
        }
      }
    } finally {
      idle.add(consumer);
    }
  }

  private void deliver(ConsumerRecords<byte[], byte[]> records, Map<TopicPartition, Range> share) {
    long bytes = 0;
    for (TopicPartition partition : records.partitions()) {
      Range range = requireNonNull(share.get(partition));
      List<ConsumerRecord<byte[], byte[]>> polled = records.records(partition);
      int wanted = 0;
      for (ConsumerRecord<byte[], byte[]> record : polled) {
        if (record.offset() < range.end()) {
          wanted++;
          bytes +=
              Math.max(record.serializedKeySize(), 0) + Math.max(record.serializedValueSize(), 0);
        }
      }
      range.sink().acceptAll(polled.subList(0, wanted));
    }
    throttle.pass(bytes);
  }

  /** Returns how many offsets are left to read. */
  private static long dropFinished(
      KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Range> share) {
    long left = 0;
    for (Iterator<Range> ranges = share.values().iterator(); ranges.hasNext(); ) {
      Range range = ranges.next();
      long missing = range.end() - consumer.position(range.partition());
      if (missing > 0) {
        left += missing;
      } else {
        consumer.pause(List.of(range.partition()));
        ranges.remove();
      }
    }
    return left;
  }

  @Override
  public void close() {
    pool.shutdownNow();
    try {
      pool.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    idle.forEach(
        consumer ->
            Utils.closeQuietly(
                () -> consumer.close(CloseOptions.timeout(Duration.ZERO)), "reader"));
  }
}
