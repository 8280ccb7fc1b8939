package io.stayput.resize.engine;

import io.stayput.resize.cluster.LogReader;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Divides one partition's records into parts that a transaction can copy before it times out. */
final class Stretches {
  private static final long BYTES = 16 << 20;

  /** Keeps a stretch of tiny records to about 100,000. */
  private static final long RECORD_COST = 160;

  private final NavigableSet<Long> ends = new TreeSet<>(Set.of(Long.MAX_VALUE));
  private long bytes;

  /** Takes the partition's records in order. */
  void note(ConsumerRecord<byte[], byte[]> record) {
    bytes += RECORD_COST + LogReader.bytes(record);
    if (bytes >= BYTES) {
      ends.add(record.offset() + 1);
      bytes = 0;
    }
  }

  long endAfter(long offset) {
    return Objects.requireNonNull(ends.higher(offset));
  }
}
