package io.stayput.acceptance.workload;

import static org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.StreamsConfig.InternalConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StateRestoreListener;

/**
 * The instances of one Streams app on the shared broker. Each keeps its local state when stopped.
 */
public final class TestApp implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final String id;
  private final List<String> inputs;
  private final Function<Properties, Topology> topology;
  private final Map<String, Object> config = TestCluster.clientConfig();
  private final Path stateDirectory;
  private final List<KafkaStreams> instances = new ArrayList<>();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private final Map<TopicPartition, Long> restored = new ConcurrentHashMap<>();
  private KafkaClientSupplier supplier;

  /** The topology is built anew for each instance, from that instance's config. */
  public TestApp(String id, List<String> inputs, Function<Properties, Topology> topology) {
    this.id = id;
    this.inputs = inputs;
    this.topology = topology;
    try {
      stateDirectory = Files.createTempDirectory("stayput-state-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, id);
    config.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
    config.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
    config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 100);
    config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    config.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    // By default these look for closed windows once a second, by the wall clock.
    config.put(InternalConfig.EMIT_INTERVAL_MS_KSTREAMS_OUTER_JOIN_SPURIOUS_RESULTS_FIX, 0L);
    config.put(InternalConfig.EMIT_INTERVAL_MS_KSTREAMS_WINDOWED_AGGREGATION, 0L);
    // A busy machine must not abort a transaction, and short waits keep the suite quick.
    config.put("producer.transaction.timeout.ms", 120_000);
    config.put("producer.linger.ms", 5);
    config.put("consumer.fetch.max.wait.ms", 50);
    config.putAll(StreamsVersion.settings());
  }

  public String id() {
    return id;
  }

  /** Adds settings for the instances started from now on. */
  public TestApp configure(Map<String, ?> settings) {
    config.putAll(settings);
    return this;
  }

  /** Passes this supplier in code to the instances started from now on. */
  public TestApp supplying(KafkaClientSupplier given) {
    supplier = given;
    return this;
  }

  public Map<String, Object> settings() {
    return Map.copyOf(config);
  }

  /** What an operator would paste from {@link Topology#describe()}. */
  public String description() {
    return topology.apply(properties(0)).describe().toString();
  }

  /** Starts more instances, without waiting for them. */
  public void start(int count) {
    for (int i = 0; i < count; i++) {
      Properties properties = properties(instances.size());
      KafkaStreams instance =
          supplier == null
              ? new KafkaStreams(topology.apply(properties), properties)
              : new KafkaStreams(topology.apply(properties), properties, supplier);
      instance.setUncaughtExceptionHandler(
          e -> {
            failure.compareAndSet(null, e);
            return SHUTDOWN_CLIENT;
          });
      instance.setGlobalStateRestoreListener(new RestoreCounter());
      instances.add(instance);
      instance.start();
    }
  }

  public List<KafkaStreams> instances() {
    return List.copyOf(instances);
  }

  /** Waits until every instance runs and all input is committed, internal topics included. */
  public void awaitCaughtUp() {
    awaitThat("has caught up", () -> isRunning() && isCaughtUp());
  }

  /** Waits for a condition, and fails at once with the cause if the app dies. */
  public void awaitThat(String what, Callable<Boolean> condition) {
    await(id + " " + what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .until(
            () -> {
              assertAlive();
              return condition.call();
            });
  }

  public void assertAlive() {
    if (failure.get() != null) {
      throw new AssertionError(id + " died", failure.get());
    }
  }

  /** How many records active tasks have restored from each changelog partition since the stop. */
  public Map<TopicPartition, Long> restored() {
    return Map.copyOf(restored);
  }

  /** Stops all instances at once, so that no task moves, and leaves the group. */
  public void stop() {
    instances.stream()
        .map(
            i ->
                CompletableFuture.runAsync(
                    () -> StreamsVersion.leave(i, PATIENCE), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    instances.clear();
    restored.clear();
    failure.set(null);
  }

  public void wipeLocalState() {
    try {
      Utils.delete(stateDirectory.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    stop();
    wipeLocalState();
  }

  private Properties properties(int instance) {
    Map<String, Object> own = new HashMap<>(config);
    own.put(StreamsConfig.STATE_DIR_CONFIG, stateDirectory.resolve("i" + instance).toString());
    // Only a name in the group's metadata: nothing listens or connects there.
    own.put(StreamsConfig.APPLICATION_SERVER_CONFIG, "127.0.0.1:" + (instance + 1));
    if (!"streams".equals(own.get(StreamsConfig.GROUP_PROTOCOL_CONFIG))) {
      own.putIfAbsent("main.consumer.heartbeat.interval.ms", 200);
    }
    return Utils.mkObjectProperties(own);
  }

  private boolean isRunning() throws Exception {
    return instances.stream().allMatch(i -> i.state() == KafkaStreams.State.RUNNING)
        && StreamsVersion.isStable(id);
  }

  /** Commits are read first: whatever they caused to be written is then within the end offsets. */
  private boolean isCaughtUp() throws Exception {
    var commits =
        TestCluster.admin().listConsumerGroupOffsets(id).partitionsToOffsetAndMetadata().get();
    Set<String> sources = TopicRecords.internalTopics(id, "-repartition", "-topic");
    sources.addAll(inputs);
    return TopicRecords.endOffsets(sources).entrySet().stream()
        .allMatch(
            end -> {
              var commit = commits.get(end.getKey());
              return end.getValue() <= (commit == null ? 0 : commit.offset());
            });
  }

  private final class RestoreCounter implements StateRestoreListener {
    @Override
    public void onRestoreStart(TopicPartition changelog, String store, long from, long to) {}

    @Override
    public void onBatchRestored(TopicPartition changelog, String store, long end, long records) {
      restored.merge(changelog, records, Long::sum);
    }

    @Override
    public void onRestoreEnd(TopicPartition changelog, String store, long records) {}
  }
}
