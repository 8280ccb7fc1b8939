package io.stayput.resize.cluster;

import io.stayput.control.ControlRecord;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.utils.Utils;

/**
 * Makes all of a run's writes, under one transactional id. Opening one fences every earlier run,
 * and aborts what that run left open. Thread-safe.
 */
public final class Writer implements AutoCloseable {
  /** Short, because a killed run's open transaction holds readers up for this long. */
  private static final Duration TRANSACTION_TIMEOUT = Duration.ofSeconds(20);

  private final KafkaProducer<byte[], byte[]> producer;
  private final String controlTopic;
  private final Throttle throttle;
  private final ReentrantLock lock = new ReentrantLock(true);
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
          : e;
    }
  }

  /** Sends a record with the next commit, which reports any failure. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void send(ProducerRecord<byte[], byte[]> record) {
    throttle.pass(
        (record.key() == null ? 0L : record.key().length)
            + (record.value() == null ? 0L : record.value().length));
    lock.lock();
    try {
      begin();
      producer.send(record);
    } finally {
      lock.unlock();
    }
  }

  public void commit() {
    commit(List.of(), Map.of());
  }

  /** Commits what was sent, together with control records and with offsets by group. */
  @SuppressWarnings({
    "FutureReturnValueIgnored",
    "removal"
  }) // Nothing else commits for a live group.
  public void commit(
      Collection<ControlRecord> records,
      Map<String, Map<TopicPartition, OffsetAndMetadata>> offsets) {
    lock.lock();
    try {
      begin();
      offsets.forEach(
          (group, commits) -> {
            if (!commits.isEmpty()) {
              producer.sendOffsetsToTransaction(commits, new ConsumerGroupMetadata(group));
            }
          });
      // Readers of the control topic wait for this transaction from its first record there.
      producer.flush();
      records.forEach(record -> producer.send(record.toProducerRecord(controlTopic)));
      producer.commitTransaction();
      open = false;
    } finally {
      lock.unlock();
    }
  }

  private void begin() {
    if (!open) {
      producer.beginTransaction();
      open = true;
    }
  }

  @Override
  public void close() {
    // A graceful close aborts an open transaction.
    Utils.closeQuietly(() -> producer.close(Duration.ofSeconds(5)), "writer");
  }
}
