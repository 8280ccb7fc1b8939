package io.stayput.streams;

import io.stayput.control.Follower;
import io.stayput.control.Positions;
import io.stayput.control.Signal;
import io.stayput.control.Wrapper;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Tells whether an instance's standbys have restored what a resize has copied so far. Thread-safe.
 */
final class WarmUp {
  private final Follower follower;
  private final UnaryOperator<Duration> pollTimeout;

  /** For each restore consumer, the id of the last signal whose targets it has reached. */
  private final Map<Object, Long> warmFor = new ConcurrentHashMap<>();

  WarmUp(Follower follower, UnaryOperator<Duration> pollTimeout) {
    this.follower = follower;
    this.pollTimeout = pollTimeout;
  }

  /** Whether no restore consumer is known to be behind the signal's targets. */
  boolean isWarm(Signal signal) {
    return warmFor.values().stream().allMatch(id -> id >= signal.id());
  }

  @SuppressWarnings("unchecked")
  Consumer<byte[], byte[]> watch(Consumer<byte[], byte[]> consumer, Runnable onClose) {
    return Wrapper.of(
        Consumer.class,
        consumer,
        onClose,
        (method, arguments, call) -> {
          if (method.equals("poll")) {
            arguments[0] = pollTimeout.apply((Duration) arguments[0]);
          }
          Object result = call.get();
          switch (method) {
            case "poll":
              notePositions(consumer);
              break;
            // One that is not polled has nothing to wait for.
            case "assign":
            case "unsubscribe":
            case "pause":
            case "close":
              warmFor.remove(consumer);
              break;
            default:
              break;
          }
          return result;
        });
  }

  private void notePositions(Consumer<byte[], byte[]> consumer) {
    Signal signal = follower.view().signal();
    if (signal.isFinished()) {
      return;
    }
    Set<TopicPartition> restoring = new HashSet<>(consumer.assignment());
    restoring.removeAll(consumer.paused());
    restoring.retainAll(signal.targets().keySet());
    boolean warm = Positions.reached(consumer, signal.targets()).keySet().containsAll(restoring);
    warmFor.put(consumer, warm ? signal.id() : 0);
  }
}
