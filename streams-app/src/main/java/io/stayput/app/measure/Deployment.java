package io.stayput.app.measure;

import io.stayput.StayputInterceptor;
import io.stayput.StayputPartitioner;
import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.ResizeResult;
import io.stayput.resize.engine.Engine;
import io.stayput.streams.StayputClientSupplier;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/**
 * The names and settings of one trial's producer and app, at one layout and partition count.
 *
 * @param live whether they follow the layouts in the cluster, or have theirs in their settings
 * @param tuning the app's settings that differ from Kafka's defaults
 */
public record Deployment(
    Sandbox sandbox,
    int trial,
    Layout layout,
    int partitions,
    boolean live,
    Map<String, Object> tuning) {
  /** Runs on Kafka's own partitioner, not on the plugin's copy of its formula. */
  public static final Layout KAFKA_DEFAULT = RecordedLayout.KAFKA_DEFAULT;

  /**
   * Committed offsets are how a stopped trial sees that the app has caught up, and Kafka's default
   * waits would add random half seconds to the time until processing resumes.
   */
  private static final Map<String, Object> PROMPT =
      Map.of(
          StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 250,
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 20,
          StreamsConfig.POLL_MS_CONFIG, 20);

  /** For a trial that stops the app. */
  Deployment(Sandbox sandbox, int trial, Layout layout, int partitions) {
    this(sandbox, trial, layout, partitions, false, PROMPT);
  }

  public Deployment withPartitions(int count) {
    return new Deployment(sandbox, trial, layout, count, live, tuning);
  }

  /** Creates the input, and for a live trial records its layout. */
  public void createInput() {
    sandbox.topics().create(input(), partitions, Map.of());
    if (live) {
      try (Engine engine = engine(Progress.NONE)) {
        engine.recordLayout(input(), layout, List.of(), Hints.NONE, true);
      }
    }
  }

  /** Has the engine take the input and the app's state to {@code after}. */
  public ResizeResult resize(Deployment after, Progress progress) {
    try (Engine engine = engine(progress)) {
      return engine.resize(
          ResizeRequest.of(List.of(input()), after.partitions)
              .withApplications(List.of(applicationId()))
              // With the topology, the engine need not be allowed to describe every topic.
              .withTopology(
                  CountingTopology.build(input(), key -> key, () -> {}, time -> {})
                      .describe()
                      .toString())
              .withLayout(live ? null : after.layout));
    }
  }

  public Engine engine(Progress progress) {
    return Engine.connect(sandbox.clientConfig(), controlTopic(), progress);
  }

  private String controlTopic() {
    return sandbox.name("control");
  }

  public String changelog(String store) {
    return applicationId() + "-" + store + "-changelog";
  }

  public String input() {
    return sandbox.name(trial + "-events");
  }

  public String applicationId() {
    return sandbox.name(trial + "-app");
  }

  public Map<String, Object> producerConfig() {
    Map<String, Object> config = placingConfig();
    if (live) {
      config.put(ProducerConfig.PARTITIONER_CLASS_CONFIG, StayputPartitioner.class.getName());
      config.put(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG, StayputInterceptor.class.getName());
    }
    return config;
  }

  private Map<String, Object> placingConfig() {
    Map<String, Object> config = sandbox.clientConfig();
    // The connection settings may come from a file that also places keys.
    config
        .keySet()
        .removeIf(name -> name.startsWith("partitioner.") || name.startsWith("stayput."));
    if (live) {
      config.put("stayput.layout", "cluster");
      config.put("stayput.control.topic", controlTopic());
    } else if (!layout.equals(KAFKA_DEFAULT)) {
      config.put(ProducerConfig.PARTITIONER_CLASS_CONFIG, StayputPartitioner.class.getName());
      config.put("stayput.layout." + input(), layout.toString());
      config.put("stayput.layout." + applicationId() + "-*", layout.toString());
    }
    return config;
  }

  StreamsConfig streamsConfig() {
    Map<String, Object> config = placingConfig();
    if (live) {
      config.put(StreamsConfig.DEFAULT_CLIENT_SUPPLIER_CONFIG, StayputClientSupplier.class);
    }
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, applicationId());
    config.put(StreamsConfig.STATE_DIR_CONFIG, sandbox.directory().toString());
    config.putAll(tuning);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    return new StreamsConfig(config);
  }
}
