package io.stayput.streams;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Commits a thread's position where it has read nothing and the app has no offset yet. Kafka
 * Streams never does, and after a freeze {@code auto.offset.reset=latest} would skip what came
 * since.
 */
final class IdlePartitions {
  private static final Duration LIMIT = Duration.ofSeconds(5);

  private final Consumer<?, ?> consumer;
  private final Set<TopicPartition> settled = new HashSet<>();

  IdlePartitions(Consumer<?, ?> consumer) {
    this.consumer = consumer;
  }

  /** Kafka Streams has got records of these partitions, and will commit them itself. */
  void noteRead(Set<TopicPartition> partitions) {
    settled.addAll(partitions);
  }

  /** Forgets the partitions that the consumer no longer has. */
  void retain(Set<TopicPartition> assigned) {
    settled.retainAll(assigned);
  }

  /** Returns false if it must be tried again after the next poll. */
  boolean commit() {
    Set<TopicPartition> idle = new HashSet<>(consumer.assignment());
    idle.removeAll(settled);
    if (idle.isEmpty()) {
      return true;
    }
    try {
      Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(idle, LIMIT);
      Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>();
      for (TopicPartition partition : idle) {
        if (committed.get(partition) == null) {
          positions.put(
              partition, new OffsetAndMetadata(consumer.position(partition, Duration.ZERO)));
        }
      }
      consumer.commitSync(positions, LIMIT);
    } catch (TimeoutException
        | InvalidOffsetException
        | RebalanceInProgressException
        | CommitFailedException notNow) {
      return false;
    }
    settled.addAll(idle);
    return true;
  }
}
