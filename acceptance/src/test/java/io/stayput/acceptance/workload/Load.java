package io.stayput.acceptance.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;

/** Producers that keep writing. Each has keys of its own, and numbers each key's events from 1. */
public final class Load implements AutoCloseable {
  private static final int KEYS_EACH = 200;
  private static final int BURST = 10;
  private static final Duration BETWEEN_BURSTS = Duration.ofMillis(40);

  private final Map<String, Integer> sent = new ConcurrentHashMap<>();
  private final List<CompletableFuture<Void>> writers = new ArrayList<>();
  private final AtomicReference<Exception> failure = new AtomicReference<>();
  private volatile boolean stopped;

  /** Starts one more producer, which is transactional if its settings say so. */
  public void add(String topic, Map<String, ?> settings) {
    Map<String, Object> config = TestCluster.clientConfig();
    config.putAll(settings);
    stopped = false;
    String prefix = "p" + writers.size() + "-";
    writers.add(
        CompletableFuture.runAsync(
            () -> write(topic, config, prefix), task -> new Thread(task).start()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback sees every failure.
  private void write(String topic, Map<String, Object> config, String prefix) {
    boolean transactional = config.containsKey("transactional.id");
    Random random = new Random(prefix.hashCode());
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      if (transactional) {
        producer.initTransactions();
      }
      while (!stopped) {
        if (transactional) {
          producer.beginTransaction();
        }
        for (int i = 0; i < BURST; i++) {
          String key = prefix + random.nextInt(KEYS_EACH);
          producer.send(
              new ProducerRecord<>(topic, key, sent.merge(key, 1, Integer::sum).toString()),
              (done, e) -> failure.compareAndSet(null, e));
        }
        Utils.sleep(BETWEEN_BURSTS.toMillis());
        if (transactional) {
          producer.commitTransaction();
        }
      }
    }
  }

  /** Returns once this many more events have been sent. */
  public void awaitMore(int events) {
    int target = total() + events;
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(20))
        .until(
            () -> {
              writers.forEach(writer -> writer.getNow(null));
              return total() >= target;
            });
  }

  private int total() {
    return sent.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** Stops the producers, and returns how many events each key got. */
  public Map<String, Integer> finish() {
    close();
    assertThat(failure.get()).as("a failed send").isNull();
    return Map.copyOf(sent);
  }

  @Override
  public void close() {
    stopped = true;
    writers.forEach(CompletableFuture::join);
  }
}
