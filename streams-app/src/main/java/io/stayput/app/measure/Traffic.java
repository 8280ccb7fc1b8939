package io.stayput.app.measure;

import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** One round of events, played over and over, and the state that any first part of that leaves. */
public record Traffic(int roundSize, IntFunction<Event> round, UnaryOperator<String> groupOf) {
  private static final int KEYS_PER_GROUP = 16;

  /** Adds {@code count} to its key's value, and to that of its key's group. */
  public record Event(String key, long count) {}

  /** Puts that many keys in arbitrary groups of about 16. */
  public static UnaryOperator<String> groupsByHash(int keys) {
    int groups = 1 + keys / KEYS_PER_GROUP;
    return key -> "group-" + Math.floorMod(key.hashCode(), groups);
  }

  Event event(long number) {
    return round.apply((int) (number % roundSize));
  }

  /** A view of {@code count} events, from number {@code first} on. */
  public List<Event> events(long first, int count) {
    return new AbstractList<>() {
      @Override
      public Event get(int index) {
        return event(first + index);
      }

      @Override
      public int size() {
        return count;
      }
    };
  }

  /** Each key's right value after that many events. */
  Map<String, Long> keyTotals(long events) {
    Map<String, Long> totals = new HashMap<>();
    for (int index = 0; index < Math.min(roundSize, events); index++) {
      long times = events / roundSize + (index < events % roundSize ? 1 : 0);
      Event event = round.apply(index);
      totals.merge(event.key(), times * event.count(), Long::sum);
    }
    return totals;
  }

  Map<String, Long> groupTotals(Map<String, Long> keyTotals) {
    Map<String, Long> totals = new HashMap<>();
    keyTotals.forEach((key, total) -> totals.merge(groupOf.apply(key), total, Long::sum));
    return totals;
  }
}
