package io.stayput.app.measure;

import io.stayput.StayputPartitioner;
import io.stayput.placement.Layout;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** The names and settings of one trial's producer and app, at one layout and partition count. */
record Deployment(Sandbox sandbox, int trial, Layout layout, int partitions) {
  /** Runs on Kafka's own partitioner, not on the plugin's copy of its formula. */
  static final Layout KAFKA_DEFAULT = Layout.parse("murmur2");

  String input() {
    return sandbox.name(trial + "-events");
  }

  String applicationId() {
    return sandbox.name(trial + "-app");
  }

  Map<String, Object> producerConfig() {
    Map<String, Object> config = sandbox.clientConfig();
    // The connection settings may come from a file that also places keys.
    config
        .keySet()
        .removeIf(name -> name.startsWith("partitioner.") || name.startsWith("stayput."));
    if (!layout.equals(KAFKA_DEFAULT)) {
      config.put(ProducerConfig.PARTITIONER_CLASS_CONFIG, StayputPartitioner.class.getName());
      config.put("stayput.layout." + input(), layout.toString());
      config.put("stayput.layout." + applicationId() + "-*", layout.toString());
    }
    return config;
  }

  StreamsConfig streamsConfig() {
    Map<String, Object> config = producerConfig();
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, applicationId());
    config.put(StreamsConfig.STATE_DIR_CONFIG, sandbox.directory().toString());
    // Committed offsets are how a measurement sees that the app has caught up.
    config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 250);
    // Kafka's default waits would add random half seconds to the time until processing resumes.
    config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 20);
    config.put(StreamsConfig.POLL_MS_CONFIG, 20);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    return new StreamsConfig(config);
  }
}
