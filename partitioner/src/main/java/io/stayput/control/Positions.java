package io.stayput.control;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidOffsetException;
import org.apache.kafka.common.errors.TimeoutException;

/** Compares a consumer's positions with target offsets, without blocking. */
public final class Positions {
  private Positions() {}

  /** The targets in partitions that the consumer has, and has read up to. */
  public static Map<TopicPartition, Long> reached(
      Consumer<?, ?> consumer, Map<TopicPartition, Long> targets) {
    Map<TopicPartition, Long> reached = new HashMap<>();
    for (TopicPartition partition : consumer.assignment()) {
      Long target = targets.get(partition);
      if (target != null && of(consumer, partition) >= target) {
        reached.put(partition, target);
      }
    }
    return reached;
  }

  /** The position, or -1 if it is not known yet. */
  public static long of(Consumer<?, ?> consumer, TopicPartition partition) {
    try {
      return consumer.position(partition, Duration.ZERO);
    } catch (TimeoutException | InvalidOffsetException notKnownYet) {
      return -1;
    }
  }
}
