package io.stayput.app.measure;

import io.stayput.app.measure.Traffic.Event;
import io.stayput.resize.cluster.Calls;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/**
 * Writes events at a fixed rate, on a thread of its own. Each is stamped with the time at which it
 * was due, so that a producer that is held up adds to the delay and does not thin the load.
 */
final class SteadyLoad implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(2);

  private final String topic;
  private final Producer<String, Long> producer;
  private final AtomicReference<Exception> failure = new AtomicReference<>();
  private final CompletableFuture<Long> sent;
  private volatile boolean stopping;

  /** Starts with the traffic's event number {@code first}. */
  SteadyLoad(Map<String, Object> config, String topic, Traffic traffic, long first, int perSecond) {
    this.topic = topic;
    producer = EventSender.producer(config);
    sent =
        CompletableFuture.supplyAsync(
            () -> send(traffic, first, perSecond), task -> new Thread(task, "load").start());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has each outcome.
  private long send(Traffic traffic, long first, int perSecond) {
    Callback keepFirstFailure = (metadata, exception) -> failure.compareAndSet(null, exception);
    // The schedule starts once the producer has connected.
    Event opening = traffic.event(first);
    producer.send(new ProducerRecord<>(topic, opening.key(), opening.count()), keepFirstFailure);
    long start = System.currentTimeMillis();
    long count = 1;
    while (!stopping && failure.get() == null) {
      long due = start + count * 1000 / perSecond;
      if (due > System.currentTimeMillis()) {
        Calls.sleep(TICK);
      } else {
        Event event = traffic.event(first + count++);
        producer.send(
            new ProducerRecord<>(topic, null, due, event.key(), event.count()), keepFirstFailure);
      }
    }
    producer.flush();
    return count;
  }

  /** Returns how many events were sent, once the cluster has acknowledged them all. */
  long stop() {
    stopping = true;
    long count = Calls.get(sent);
    if (failure.get() != null) {
      throw new KafkaException("Could not write to " + topic, failure.get());
    }
    return count;
  }

  @Override
  public void close() {
    stopping = true;
    Uninterrupted.run(() -> producer.close(Duration.ZERO));
  }
}
