package io.stayput.app.measure;

import io.stayput.StayputInterceptor;
import io.stayput.StayputPartitioner;
import io.stayput.app.broker.Topics;
import io.stayput.control.ControlRecord;
import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.cluster.Connection;
import io.stayput.resize.cluster.Groups;
import io.stayput.resize.engine.Engine;
import io.stayput.streams.StayputClientSupplier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;

/** The measured app and its load as separate parts, which know of each other only through Kafka. */
public final class Demo implements AutoCloseable {
  public static final String INPUT = "flights";
  public static final String APPLICATION_ID = "flight-counts";

  private static final int PARTITIONS = 4;
  private static final Layout LAYOUT = Layout.parse("slots");
  private static final int EVENTS_PER_SECOND = 1_000;
  private static final Duration LOAD_AFTER_RESIZE = Duration.ofSeconds(5);
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(250);

  private final Traffic traffic = Workload.flights().traffic();
  private final Connection connection;
  private final Engine engine;
  private final DemoState state;

  /** How the app's counts compare with the sums of its input. */
  public record Result(long events, long checked, long wrong) {}

  public Demo(Map<String, Object> clientConfig) {
    connection = new Connection(clientConfig);
    engine = Engine.connect(clientConfig, ControlRecord.DEFAULT_TOPIC, Progress.NONE);
    state = new DemoState(connection, traffic);
  }

  /**
   * Creates the input if it is missing, and writes to it until shortly after it has been resized.
   * Returns how many events were sent.
   */
  public long produceThroughAResize() {
    if (!state.hasInput()) {
      try (Admin admin = Admin.create(connection.settings())) {
        new Topics(admin).create(INPUT, PARTITIONS, Map.of());
      }
      engine.recordLayout(INPUT, LAYOUT, List.of(), Hints.NONE, true);
    }
    String before = engine.layout(INPUT).layout();
    Map<String, Object> config = followingConfig();
    config.put(ProducerConfig.PARTITIONER_CLASS_CONFIG, StayputPartitioner.class);
    config.put(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG, List.of(StayputInterceptor.class));
    try (SteadyLoad load = new SteadyLoad(config, INPUT, traffic, 0, EVENTS_PER_SECOND)) {
      while (engine.layout(INPUT).layout().equals(before)) {
        Calls.sleep(LOOK_INTERVAL);
      }
      Calls.sleep(LOAD_AFTER_RESIZE);
      return load.stop();
    }
  }

  /** An instance of the app, not started yet. Returns once the producer has made the input. */
  public KafkaStreams instance(Path stateDirectory) {
    await("the producer to create " + INPUT, this::isSetUp);
    Map<String, Object> config = followingConfig();
    config.put(StreamsConfig.DEFAULT_CLIENT_SUPPLIER_CONFIG, StayputClientSupplier.class);
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, APPLICATION_ID);
    config.put(StreamsConfig.STATE_DIR_CONFIG, stateDirectory.toString());
    // Commits are how the other parts see the app's progress.
    config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1_000);
    return new KafkaStreams(
        CountingTopology.build(INPUT, traffic.groupOf(), () -> {}, timestamp -> {}),
        new StreamsConfig(config));
  }

  /** Waits until that many instances run, and have state worth moving. */
  public void awaitRunning(int instances) {
    await("the producer to create " + INPUT, this::isSetUp);
    await(
        "the app to count its first events",
        () -> state.committedEvents() >= 5L * EVENTS_PER_SECOND);
    Groups groups = new Groups(connection);
    await(
        instances + " instances of the app",
        () -> groups.members(APPLICATION_ID).size() >= instances);
  }

  /** Waits for the producer to finish and the app to catch up, and then checks every count. */
  public Result check() {
    await(
        "the producer to finish, as it does after a resize",
        () -> engine.layout(INPUT).producers().isEmpty());
    await("the app to catch up", state::isCaughtUp);
    return state.compare();
  }

  private boolean isSetUp() {
    return state.hasInput() && !engine.layout(INPUT).layout().isEmpty();
  }

  private Map<String, Object> followingConfig() {
    Map<String, Object> config = new HashMap<>(connection.settings());
    config.put("stayput.layout", "cluster");
    return config;
  }

  private static void await(String goal, BooleanSupplier reached) {
    long start = System.nanoTime();
    while (!reached.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new MeasurementException(
            String.format(
                "Waited %d minutes for %s. 'docker compose logs' shows what the other parts did.",
                PATIENCE.toMinutes(), goal));
      }
      Calls.sleep(LOOK_INTERVAL);
    }
  }

  @Override
  public void close() {
    try (connection) {
      engine.close();
    }
  }
}
