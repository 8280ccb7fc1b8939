package io.stayput.acceptance.neighbours;

import static org.awaitility.Awaitility.await;

import io.stayput.StayputConsumer;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.Feature;
import io.stayput.acceptance.workload.Outcome;
import io.stayput.acceptance.workload.Outcome.Result;
import io.stayput.acceptance.workload.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The members of one consumer group. What they process is noted in one list, in order. */
final class Readers implements AutoCloseable {
  private final String topic;
  private final Map<String, Object> config = TestCluster.clientConfig();
  private final List<Result> processed = Collections.synchronizedList(new ArrayList<>());
  private final List<String> cuts = Collections.synchronizedList(new ArrayList<>());
  private final List<CompletableFuture<Void>> members = new ArrayList<>();
  private final Set<Consumer<String, String>> assigned = ConcurrentHashMap.newKeySet();
  private volatile boolean stopped;
  private volatile int stalledPartition = -1;

  Readers(String topic, String controlTopic, Map<String, ?> settings) {
    this.topic = topic;
    config.put("group.id", TestCluster.uniqueName("readers"));
    config.put("auto.offset.reset", "earliest");
    config.put("enable.auto.commit", false);
    config.put("isolation.level", "read_committed");
    config.put("fetch.max.wait.ms", 50);
    config.put("stayput.control.topic", controlTopic);
    config.putAll(settings);
    if (!"consumer".equals(config.get("group.protocol"))) {
      config.put("heartbeat.interval.ms", 200);
    }
  }

  String group() {
    return (String) config.get("group.id");
  }

  /** Starts members, and returns once each has partitions. */
  void start(int count, boolean wrapped) {
    if (!wrapped) {
      config.put("metadata.max.age.ms", 500);
    }
    stopped = false;
    for (int i = 0; i < count; i++) {
      members.add(
          CompletableFuture.runAsync(() -> read(wrapped), task -> new Thread(task).start()));
    }
    awaitThat(() -> assigned.size() == members.size());
  }

  /** Has whoever owns this partition leave it unread, or no one for -1. */
  void stall(int partition) {
    stalledPartition = partition;
  }

  /** Spring, for one, sets the group and turns automatic commits off where its users cannot see. */
  private Map<String, Object> asAFrameworkShows() {
    Map<String, Object> shown = new HashMap<>(config);
    shown.remove("group.id");
    shown.remove("enable.auto.commit", false);
    return shown;
  }

  private void read(boolean wrapped) {
    Consumer<String, String> bare =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    // Like many apps, it commits all that it has ever processed each time, and never a marker's
    // offset.
    Map<TopicPartition, OffsetAndMetadata> done = new HashMap<>();
    try (Consumer<String, String> consumer =
        wrapped
            ? StayputConsumer.wrap(
                bare, asAFrameworkShows(), (name, from, to) -> cuts.add(from + " > " + to))
            : bare) {
      consumer.subscribe(List.of(topic), new Listener(consumer, done));
      while (!stopped) {
        stallOrResume(consumer);
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
          processed.add(
              new Result(Feature.KEY_VALUE, record.key(), record.value(), record.timestamp()));
          done.put(
              new TopicPartition(topic, record.partition()),
              new OffsetAndMetadata(record.offset() + 1));
        }
        commit(consumer, done);
      }
    }
  }

  private void stallOrResume(Consumer<String, String> consumer) {
    Map<Boolean, List<TopicPartition>> stalled =
        consumer.assignment().stream()
            .collect(
                Collectors.partitioningBy(partition -> partition.partition() == stalledPartition));
    consumer.pause(stalled.get(true));
    consumer.resume(stalled.get(false));
  }

  private void commit(
      Consumer<String, String> consumer, Map<TopicPartition, OffsetAndMetadata> done) {
    try {
      if (config.get("enable.auto.commit").equals(false) && !done.isEmpty()) {
        consumer.commitSync(done);
      }
    } catch (RebalanceInProgressException committedOnRevocation) {
      // See the listener.
    }
  }

  void awaitThat(BooleanSupplier condition) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(50))
        .until(
            () -> {
              members.forEach(member -> member.getNow(null));
              return condition.getAsBoolean();
            });
  }

  List<Result> processed() {
    return List.copyOf(processed);
  }

  List<String> cuts() {
    return List.copyOf(cuts);
  }

  /** Waits until every event has been processed. */
  Outcome finish(Map<String, Integer> sent) {
    int total = sent.values().stream().mapToInt(Integer::intValue).sum();
    awaitThat(
        () ->
            processed().stream()
                    .map(result -> result.key() + " " + result.value())
                    .distinct()
                    .count()
                >= total);
    return new Outcome(Scenario.from("murmur2", 1), sent, processed(), List.of());
  }

  @Override
  public void close() {
    stopped = true;
    members.forEach(CompletableFuture::join);
    members.clear();
    assigned.clear();
  }

  private final class Listener implements ConsumerRebalanceListener {
    private final Consumer<String, String> consumer;
    private final Map<TopicPartition, OffsetAndMetadata> done;

    Listener(Consumer<String, String> consumer, Map<TopicPartition, OffsetAndMetadata> done) {
      this.consumer = consumer;
      this.done = done;
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      commit(consumer, done);
      done.keySet().removeAll(Set.copyOf(partitions));
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      stallOrResume(consumer);
      if (!partitions.isEmpty()) {
        assigned.add(consumer);
      }
    }
  }
}
