package io.stayput.streams;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidOffsetException;
import org.apache.kafka.common.errors.TimeoutException;

/** Compares a consumer's positions with target offsets, without blocking. */
final class Positions {
  private Positions() {}

  /** The targets in partitions that the consumer has, and has read up to. */
  static Map<TopicPartition, Long> reached(
      Consumer<?, ?> consumer, Map<TopicPartition, Long> targets) {
    Map<TopicPartition, Long> reached = new HashMap<>();
    for (TopicPartition partition : consumer.assignment()) {
      Long target = targets.get(partition);
      if (target != null && position(consumer, partition) >= target) {
        reached.put(partition, target);
      }
    }
    return reached;
  }

  private static long position(Consumer<?, ?> consumer, TopicPartition partition) {
    try {
      return consumer.position(partition, Duration.ZERO);
    } catch (TimeoutException | InvalidOffsetException notKnownYet) {
      return -1;
    }
  }
}
