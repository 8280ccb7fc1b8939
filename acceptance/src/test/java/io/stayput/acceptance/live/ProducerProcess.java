package io.stayput.acceptance.live;

import java.io.IOException;
import java.time.Duration;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;

/**
 * A producer in a {@link Child}. It can be told to {@code send} an event for each of its keys, to
 * {@code flush}, or to {@code stream} events until it dies.
 */
final class ProducerProcess {
  private static final int KEYS = 50;
  private static final Duration BETWEEN_EVENTS = Duration.ofMillis(5);

  private final Properties settings;
  private final Producer<String, String> producer;
  private int sent;

  private ProducerProcess(Properties settings) {
    this.settings = settings;
    this.producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  public static void main(String[] lines) throws IOException {
    Child.obey(new ProducerProcess(Child.settings(lines))::carryOut);
  }

  private void carryOut(String order) {
    if (order.startsWith("flush")) {
      producer.flush();
    } else if (order.startsWith("stream")) {
      new Thread(this::stream).start();
    } else {
      IntStream.range(0, KEYS).forEach(key -> sendNext());
    }
  }

  private void stream() {
    try {
      while (true) {
        sendNext();
        Utils.sleep(BETWEEN_EVENTS.toMillis());
      }
    } catch (KafkaException e) {
      giveUp(e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The topic shows what has landed.
  private void sendNext() {
    String key = settings.getProperty("client.id") + "-" + sent % KEYS;
    String number = String.valueOf(sent++ / KEYS + 1);
    producer.send(
        new ProducerRecord<>(settings.getProperty("topic"), key, number),
        (landed, failure) -> {
          if (failure != null && !settings.containsKey("test.outlives.failures")) {
            giveUp(failure);
          }
        });
  }

  /** Going on would leave a gap in a key's numbers. */
  private static void giveUp(Exception failure) {
    failure.printStackTrace();
    Runtime.getRuntime().halt(Child.SEND_FAILED);
  }
}
