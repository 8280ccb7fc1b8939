package io.stayput;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.apache.kafka.clients.producer.ProducerConfig.BATCH_SIZE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.COMPRESSION_TYPE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.LINGER_MS_CONFIG;

import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** Estimates the producer's batches from its settings, since a partitioner cannot see them. */
final class Batching {
  // Kafka's defaults. ProducerConfig's own definition is avoided because loading that class looks
  // classes up through the thread's context class loader.
  private static final ConfigDef PRODUCER_SETTINGS =
      new ConfigDef()
          .define(BATCH_SIZE_CONFIG, ConfigDef.Type.LONG, 16_384L, Importance.LOW, "")
          .define(LINGER_MS_CONFIG, ConfigDef.Type.LONG, 5L, Importance.LOW, "")
          .define(COMPRESSION_TYPE_CONFIG, ConfigDef.Type.STRING, "none", Importance.LOW, "");

  private static final int BATCH_HEADER_BYTES = 61;

  /** Attributes, timestamp, offset, the null key and the header count. */
  private static final int RECORD_FIELD_BYTES = 7;

  private static final int ASSUMED_COMPRESSION = 8;
  private static final int LINGERS_PER_TURN = 20;
  private static final long MIN_TURN_MILLIS = 100;

  private final long capacity;
  private final long turnNanos;

  Batching(Map<String, ?> settings) {
    Map<String, Object> producer = PRODUCER_SETTINGS.parse(settings);
    long bytes = (Long) producer.getOrDefault(BATCH_SIZE_CONFIG, 0L) - BATCH_HEADER_BYTES;
    boolean compressed = !"none".equals(producer.get(COMPRESSION_TYPE_CONFIG));
    capacity = compressed ? bytes * ASSUMED_COMPRESSION : bytes;

    long linger = Math.min((Long) producer.getOrDefault(LINGER_MS_CONFIG, 0L), Integer.MAX_VALUE);
    turnNanos = MILLISECONDS.toNanos(Math.max(MIN_TURN_MILLIS, linger * LINGERS_PER_TURN));
  }

  /** Returns how many bytes of records fill a batch. */
  long capacity() {
    return capacity;
  }

  /** Returns a time in which a slow producer sends so many batches that cutting one is no loss. */
  long turnNanos() {
    return turnNanos;
  }

  /** Errs on the large side, so that an estimated batch does not spill into a nearly empty one. */
  static long recordBytes(int valueBytes) {
    int lengthBytes = valueBytes < 48 ? 1 : valueBytes < 8_000 ? 2 : 3;
    // The record and its value each start with a length.
    return (long) valueBytes + RECORD_FIELD_BYTES + 2L * lengthBytes;
  }
}
