package io.stayput.benchmarks.consumer;

import io.stayput.StayputConsumer;
import io.stayput.app.broker.EmbeddedBroker;
import io.stayput.app.broker.Topics;
import io.stayput.control.ControlRecord;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.engine.Engine;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * How fast a group's one member reads a topic that has been resized, with and without the wrapper.
 */
public final class ConsumerComparison {
  private static final String TOPIC = "events";
  private static final int RECORDS = 2_000_000;
  private static final int WARM_UP_ROUNDS = 5;
  private static final int ROUNDS = 41;

  private ConsumerComparison() {}

  public static void main(String[] args) {
    try (var broker = EmbeddedBroker.start()) {
      Map<String, Object> config =
          new HashMap<>(Map.of("bootstrap.servers", broker.bootstrapServers()));
      fill(config);
      config.put("auto.offset.reset", "earliest");
      try (var bare = subscribe(config, "bare", false);
          var wrapped = subscribe(config, "wrapped", true)) {
        double[] ratios = new double[WARM_UP_ROUNDS + ROUNDS];
        double bareSeconds = 0;
        for (int round = 0; round < ratios.length; round++) {
          // Each goes first in turn, so that drift favours neither.
          boolean bareFirst = round % 2 == 0;
          double first = read(bareFirst ? bare : wrapped);
          double second = read(bareFirst ? wrapped : bare);
          ratios[round] = bareFirst ? first / second : second / first;
          bareSeconds += round < WARM_UP_ROUNDS ? 0 : bareFirst ? first : second;
        }
        double[] sorted = Arrays.stream(ratios).skip(WARM_UP_ROUNDS).sorted().toArray();
        System.out.printf(
            "Bare: %,.0f records/s. Wrapped / bare: %.3f (middle half of the rounds: %.2f to %.2f)%n",
            (double) RECORDS * ROUNDS / bareSeconds,
            sorted[ROUNDS / 2],
            sorted[ROUNDS / 4],
            sorted[ROUNDS * 3 / 4]);
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each round counts the records.
  private static void fill(Map<String, Object> config) {
    try (var admin = Admin.create(config);
        var engine = Engine.connect(config, ControlRecord.DEFAULT_TOPIC, Progress.NONE);
        var producer =
            new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer())) {
      new Topics(admin).create(TOPIC, 8, Map.of());
      engine.resize(ResizeRequest.of(List.of(TOPIC), 12));
      byte[] value = new byte[100];
      for (int i = 0; i < RECORDS; i++) {
        producer.send(new ProducerRecord<>(TOPIC, "key-" + i, value));
      }
    }
  }

  private static Consumer<byte[], byte[]> subscribe(
      Map<String, Object> shared, String group, boolean wrap) {
    Map<String, Object> config = new HashMap<>(shared);
    config.put("group.id", group);
    // A fetch that waits at the end of one round would hold up the start of the next.
    config.put("fetch.max.wait.ms", 10);
    Consumer<byte[], byte[]> bare =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    Consumer<byte[], byte[]> consumer = wrap ? StayputConsumer.wrap(bare, config) : bare;
    consumer.subscribe(List.of(TOPIC));
    return consumer;
  }

  /** Reads the whole topic, and returns the seconds that it took. */
  private static double read(Consumer<byte[], byte[]> consumer) {
    consumer.assignment().forEach(partition -> consumer.seek(partition, 0));
    long start = System.nanoTime();
    for (int left = RECORDS; left > 0; ) {
      left -= consumer.poll(Duration.ofSeconds(1)).count();
      if (System.nanoTime() - start > Duration.ofMinutes(1).toNanos()) {
        throw new IllegalStateException(left + " records never came.");
      }
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
