package io.stayput.streams;

import io.stayput.placement.Placement;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Knows the apps in this process that place windowed keys by the key inside. Their repartition
 * topics can hold records whose place the whole key does not explain. Thread-safe.
 */
final class WindowedKeys {
  private static final Set<String> APPLICATIONS = ConcurrentHashMap.newKeySet();

  private WindowedKeys() {}

  static void usedBy(String application) {
    APPLICATIONS.add(application);
  }

  /** Whether the record is in its place if its key ends with a time window or a session. */
  static boolean explain(
      String application, ConsumerRecord<byte[], byte[]> record, Placement placement) {
    byte[] key = record.key();
    return APPLICATIONS.contains(application)
        && IntStream.of(key.length - Long.BYTES, key.length - 2 * Long.BYTES)
            .anyMatch(
                length ->
                    length >= 0
                        && placement.partition(Arrays.copyOf(key, length)) == record.partition());
  }
}
