package io.stayput.resize.plan;

import io.stayput.resize.cluster.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Counts records of some kind, and keeps the places of the first few. Thread-safe. */
public final class Findings {
  private static final int EXAMPLES = 3;

  private final List<String> examples = new ArrayList<>();
  private long count;

  synchronized void add(ConsumerRecord<byte[], byte[]> record) {
    if (count++ < EXAMPLES) {
      String key = record.key() == null ? "" : " (key " + Names.key(record.key()) + ")";
      examples.add(record.topic() + "-" + record.partition() + " offset " + record.offset() + key);
    }
  }

  public synchronized long count() {
    return count;
  }

  @Override
  public synchronized String toString() {
    return String.join(", ", examples)
        + (count > EXAMPLES ? String.format(Locale.ROOT, " and %,d more", count - EXAMPLES) : "");
  }
}
