package io.stayput.streams;

import io.stayput.placement.Placement;
import io.stayput.placement.UnreadableKeyException;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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
    return APPLICATIONS.contains(application)
        && (fits(record, Long.BYTES, placement) || fits(record, 2 * Long.BYTES, placement));
  }

  private static boolean fits(
      ConsumerRecord<byte[], byte[]> record, int windowBytes, Placement placement) {
    int length = record.key().length - windowBytes;
    try {
      return length >= 0
          && placement.partition(Arrays.copyOf(record.key(), length)) == record.partition();
    } catch (UnreadableKeyException notThisKind) {
      return false;
    }
  }
}
