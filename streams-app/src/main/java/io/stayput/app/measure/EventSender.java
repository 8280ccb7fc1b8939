package io.stayput.app.measure;

import io.stayput.app.measure.Traffic.Event;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes events to a deployment's input through a real producer. */
public final class EventSender {
  private EventSender() {}

  /** Returns once the cluster has acknowledged every event. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback has each outcome.
  public static void send(Deployment deployment, List<Event> events) {
    AtomicReference<Exception> failure = new AtomicReference<>();
    Callback keepFirstFailure = (metadata, exception) -> failure.compareAndSet(null, exception);
    String topic = deployment.input();
    Producer<String, Long> producer = producer(deployment.producerConfig());
    try {
      for (int i = 0; i < events.size() && failure.get() == null; i++) {
        Event event = events.get(i);
        producer.send(new ProducerRecord<>(topic, event.key(), event.count()), keepFirstFailure);
      }
      producer.flush();
    } finally {
      Uninterrupted.run(() -> producer.close(Duration.ZERO));
    }
    if (failure.get() != null) {
      throw new KafkaException("Could not write to " + topic, failure.get());
    }
  }

  static Producer<String, Long> producer(Map<String, Object> config) {
    return new KafkaProducer<>(config, new StringSerializer(), new LongSerializer());
  }
}
