package io.stayput.control;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A reader and a writer of the control topic, with the connection settings of a user's client. */
public final class ControlClients implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ControlClients.class);
  private static final Duration LOOKUP = Duration.ofSeconds(1);

  /** Well within a lease, so that a dead broker is given up in time. */
  private static final int REQUEST_TIMEOUT_MILLIS = 5_000;

  private final String topic;
  private final Consumer<byte[], byte[]> consumer;
  private final Producer<byte[], byte[]> producer;
  private volatile @Nullable Exception refusal;
  private volatile long lastWritten = -1;

  ControlClients(Map<String, ?> settings, String topic, String clientId) {
    this.topic = topic;
    Map<String, Object> common = connectionSettings(settings);
    common.put(CommonClientConfigs.CLIENT_ID_CONFIG, clientId);
    common.put(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, REQUEST_TIMEOUT_MILLIS);
    common.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    common.put("enable.metrics.push", false);
    common.put("socket.connection.setup.timeout.ms", REQUEST_TIMEOUT_MILLIS);

    Map<String, Object> reading = new HashMap<>(common);
    reading.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    reading.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    reading.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    consumer =
        new KafkaConsumer<>(reading, new ByteArrayDeserializer(), new ByteArrayDeserializer());

    Map<String, Object> writing = new HashMap<>(common);
    writing.put(ProducerConfig.ACKS_CONFIG, "all");
    writing.put(ProducerConfig.LINGER_MS_CONFIG, 0);
    writing.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    writing.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, LOOKUP.toMillis());
    writing.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 2L << 20);
    try {
      producer = new KafkaProducer<>(writing, new ByteArraySerializer(), new ByteArraySerializer());
    } catch (RuntimeException e) {
      consumer.close();
      throw e;
    }
  }

  /** Keeps what all clients share, and what only a plugin such as a login handler knows. */
  public static Map<String, Object> connectionSettings(Map<String, ?> settings) {
    Set<String> shared = AdminClientConfig.configNames();
    Map<String, Object> kept = new HashMap<>(settings);
    kept.keySet()
        .removeIf(
            name ->
                name.startsWith("stayput.")
                    || name.startsWith("__")
                    || name.startsWith("internal.")
                    || name.equals(CommonClientConfigs.RETRIES_CONFIG)
                    || (!shared.contains(name)
                        && (ProducerConfig.configNames().contains(name)
                            || ConsumerConfig.configNames().contains(name))));
    return kept;
  }

  /** Starts to read from the beginning. Writing first could make the broker create the topic. */
  void open() {
    List<PartitionInfo> partitions = consumer.partitionsFor(topic, LOOKUP);
    if (partitions == null || partitions.isEmpty()) {
      throw new KafkaException(
          "it does not exist. 'stayput layout --topic TOPIC --set LAYOUT --execute' creates it; if"
              + " it has another name, set stayput.control.topic");
    }
    if (partitions.size() != 1) {
      throw new KafkaException("it has " + partitions.size() + " partitions, and must have one");
    }
    consumer.assign(List.of(new TopicPartition(topic, 0)));
  }

  ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    Exception failure = refusal;
    if (failure != null) {
      refusal = null;
      throw new KafkaException("it cannot be written: " + failure.getMessage(), failure);
    }
    try {
      return consumer.poll(timeout);
    } catch (LinkageError noCodec) {
      // The next poll would otherwise go on behind the batch that it could not open.
      TopicPartition partition = new TopicPartition(topic, 0);
      consumer.seek(partition, consumer.position(partition));
      throw new KafkaException(
          "its records are compressed, and this client lacks the codec's library: " + noCodec,
          noCodec);
    }
  }

  /** Makes the next poll return {@code record} again. */
  void rewindTo(ConsumerRecord<byte[], byte[]> record) {
    consumer.seek(new TopicPartition(topic, 0), record.offset());
  }

  /** Writes without waiting. Any thread may call it. */
  @SuppressWarnings("FutureReturnValueIgnored")
  void write(ControlRecord record) {
    producer.send(
        record.toProducerRecord(topic),
        (written, failure) -> {
          if (failure instanceof RetriableException) {
            LOG.warn("Could not write to control topic {}: {}", topic, failure.toString());
          } else if (failure != null) {
            refusal = failure;
          } else {
            lastWritten = written.offset();
          }
        });
  }

  /** The offset of the last record that has landed, or -1. */
  long lastWritten() {
    return lastWritten;
  }

  void wakeUp() {
    consumer.wakeup();
  }

  @Override
  public void close() {
    Utils.closeQuietly(() -> producer.close(Duration.ofSeconds(2)), "control topic writer");
    Utils.closeQuietly(consumer, "control topic reader");
  }
}
