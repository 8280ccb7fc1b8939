package io.stayput.resize.cluster;

import io.stayput.control.ControlRecord;
import io.stayput.resize.Refusal;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;

/**
 * Makes all of a run's writes, under one transactional id. Opening one fences every earlier run,
 * and aborts what that run left open. After a failure it writes nothing more. Thread-safe.
 */
/*
 * Threads send side by side, and a commit waits for them. They share one producer, which encodes
 * and compresses in the caller's thread. With an id for each thread, a run could not fence one that
 * had more threads, and no commit could cover both the state and the journal.
 */
public final class Writer implements AutoCloseable {
  /** Short, because a killed run's open transaction holds readers up for this long. */
  private static final Duration TRANSACTION_TIMEOUT = Duration.ofSeconds(20);

  /** About what the producer keeps in the heap for a record, however small. */
  private static final long RECORD_OVERHEAD = 64;

  /** The broker writes a request's offsets as one batch of at most 1 MB. Each can take 4 KB. */
  private static final int OFFSETS_PER_REQUEST = 200;

  private final KafkaProducer<byte[], byte[]> producer;
  private final String controlTopic;
  private final Throttle throttle;
  private final Backlog backlog = new Backlog();
  private final ReadWriteLock turns = new ReentrantReadWriteLock(true);
  private final AtomicReference<RuntimeException> failure = new AtomicReference<>();
  private boolean open;

  public Writer(Connection connection, String controlTopic, Throttle throttle) {
    this.controlTopic = controlTopic;
    this.throttle = throttle;
    this.producer = connection.producer(controlTopic, TRANSACTION_TIMEOUT);
    try {
      producer.initTransactions();
    } catch (RuntimeException e) {
      close();
      throw e instanceof TransactionalIdAuthorizationException
          ? new TransactionalIdAuthorizationException(
              "Write on transactional id " + controlTopic + ".")
          : explain(e);
    }
  }

  /** Sends a record with the next commit, which reports any failure. */
  public void send(ProducerRecord<byte[], byte[]> record) {
    send(List.of(record));
  }

  /** Sends some of one partition's records, in order. No commit comes between them. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void send(List<ProducerRecord<byte[], byte[]>> records) {
    long bytes = records.stream().mapToLong(Writer::bytes).sum();
    throttle.pass(bytes);
    Runnable answered = once(backlog.enter(bytes + records.size() * RECORD_OVERHEAD));
    int last = records.size() - 1;
    try {
      inTransaction(
          turns.readLock(),
          () -> {
            records.subList(0, last).forEach(producer::send);
            producer.send(records.get(last), (metadata, error) -> answered.run());
          });
    } catch (RuntimeException e) {
      answered.run();
      throw e;
    }
  }

  /** A send can throw after it has queued its record, whose callback then runs as well. */
  private static Runnable once(Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    return () -> {
      if (!done.getAndSet(true)) {
        action.run();
      }
    };
  }

  /** The size of a record's key, value and header values. */
  public static long bytes(ProducerRecord<byte[], byte[]> record) {
    long bytes = record.key() == null ? 0 : record.key().length;
    bytes += record.value() == null ? 0 : record.value().length;
    for (Header header : record.headers()) {
      bytes += header.value() == null ? 0 : header.value().length;
    }
    return bytes;
  }

  public void commit() {
    commit(List.of(), Map.of());
  }

  /** Commits what was sent, together with control records and with offsets by group. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void commit(
      Collection<ControlRecord> records,
      Map<String, Map<TopicPartition, OffsetAndMetadata>> offsets) {
    inTransaction(
        turns.writeLock(),
        () -> {
          offsets.forEach(this::sendOffsets);
          // Readers of the control topic wait for this transaction from its first record there.
          producer.flush();
          records.forEach(record -> producer.send(record.toProducerRecord(controlTopic)));
          // A commit that timed out may still succeed, and Kafka allows nothing but asking again.
          Calls.retrying(
              () -> {
                producer.commitTransaction();
                return true;
              });
          open = false;
        });
  }

  @SuppressWarnings("removal") // Nothing else commits for a live group.
  private void sendOffsets(String group, Map<TopicPartition, OffsetAndMetadata> offsets) {
    var all = List.copyOf(offsets.entrySet());
    for (int first = 0; first < all.size(); first += OFFSETS_PER_REQUEST) {
      producer.sendOffsetsToTransaction(
          all.stream()
              .skip(first)
              .limit(OFFSETS_PER_REQUEST)
              .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
          new ConsumerGroupMetadata(group));
    }
  }

  /** Keeps the first failure, or a later commit could take half of a failed one along. */
  private void inTransaction(Lock turn, Runnable writes) {
    turn.lock();
    try {
      RuntimeException earlier = failure.get();
      if (earlier != null) {
        throw earlier;
      }
      begin();
      writes.run();
    } catch (RuntimeException e) {
      // Any first part of the sends may be committed, so an interrupted run can still sign off.
      if (e instanceof InterruptException && turn.equals(turns.readLock())) {
        throw e;
      }
      throw failure.updateAndGet(first -> first == null ? explain(e) : first);
    } finally {
      turn.unlock();
    }
  }

  private synchronized void begin() {
    if (!open) {
      producer.beginTransaction();
      open = true;
    }
  }

  private static RuntimeException explain(RuntimeException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof InvalidTimestampException) {
        return new Refusal(
            "The broker refused a record's timestamp: %s. Raise the topic's"
                + " message.timestamp.before.max.ms or message.timestamp.after.max.ms, and run the"
                + " same command again.",
            cause.getMessage());
      }
      if (cause instanceof RetriableException
          || (cause instanceof TransactionAbortableException && cause.getCause() == null)) {
        return new Refusal(
            "The cluster did not take this run's writes in time (%s). Nothing is lost. Once its"
                + " brokers are up and in sync, run the same command again.",
            cause.getMessage());
      }
    }
    return failure;
  }

  @Override
  public void close() {
    // A graceful close aborts an open transaction.
    Utils.closeQuietly(() -> producer.close(Duration.ofSeconds(5)), "writer");
  }
}
