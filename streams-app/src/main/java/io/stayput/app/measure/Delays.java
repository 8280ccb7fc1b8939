package io.stayput.app.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The delays of events, by the second in which they were processed. Thread-safe. */
final class Delays {
  /** For each second, how many events had each delay. */
  private final NavigableMap<Long, NavigableMap<Long, Long>> seconds = new TreeMap<>();

  synchronized void add(long dueMillis, long processedMillis) {
    seconds
        .computeIfAbsent(processedMillis / 1000, second -> new TreeMap<>())
        .merge(Math.max(processedMillis - dueMillis, 0), 1L, Long::sum);
  }

  /** Every second from the first event's to the last one's, those without any included. */
  synchronized List<Second> perSecond() {
    List<Second> series = new ArrayList<>();
    if (!seconds.isEmpty()) {
      for (long second = seconds.firstKey(); second <= seconds.lastKey(); second++) {
        series.add(summarize(second, seconds.getOrDefault(second, new TreeMap<>())));
      }
    }
    return series;
  }

  private static Second summarize(long second, NavigableMap<Long, Long> counts) {
    long records = counts.values().stream().mapToLong(Long::longValue).sum();
    long seen = 0;
    for (Map.Entry<Long, Long> delay : counts.entrySet()) {
      seen += delay.getValue();
      if (2 * seen >= records) {
        return new Second(second, records, delay.getKey(), counts.lastKey());
      }
    }
    return new Second(second, 0, 0, 0);
  }
}
