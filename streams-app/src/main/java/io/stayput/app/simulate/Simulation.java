package io.stayput.app.simulate;

import io.stayput.app.keys.Load;
import io.stayput.app.keys.WeightedKey;
import io.stayput.app.simulate.Forecast.HotKey;
import io.stayput.app.simulate.Forecast.Outcome;
import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.StoreMove;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * A resize from one partition count to another, to be worked out under each of some layouts.
 *
 * @param layouts none stands for the default comparison
 */
public record Simulation(int from, int to, List<Layout> layouts) {
  public static final int MAX_PARTITIONS = 16_384;

  private static final int HOTTEST = 5;

  /**
   * Checks the resize before any key is read.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public Simulation {
    if (Math.min(from, to) < 1 || Math.max(from, to) > MAX_PARTITIONS || from == to) {
      throw new IllegalArgumentException(
          String.format(
              "Cannot simulate a resize from %s to %s partitions. Give a --from and a --to that"
                  + " differ, each from 1 to %s.",
              from, to, MAX_PARTITIONS));
    }
    for (Layout layout : layouts) {
      if (layout.partitions().isPresent()) {
        throw new IllegalArgumentException(
            "Layout '"
                + layout
                + "' fixes its count. Leave out partitions=, and use --from and --to.");
      }
      if (layout.key().isPresent()) {
        throw new IllegalArgumentException(
            "simulate does not decode keys. Leave key= out of '"
                + layout
                + "', and name that field as the key.");
      }
      layout.withPartitions(from).withPartitions(to);
    }
    layouts = layouts.isEmpty() ? defaultLayouts(from) : layouts.stream().distinct().toList();
  }

  /** Kafka's own placement, that topic once adopted, and three layouts for a new topic. */
  private static List<Layout> defaultLayouts(int from) {
    Layout slots = Layout.parse("slots");
    return List.of(
        RecordedLayout.KAFKA_DEFAULT,
        slots.adopting(RecordedLayout.KAFKA_DEFAULT, from),
        slots,
        Layout.parse("jump"),
        Layout.parse("ring"));
  }

  /** Places each of the distinct {@code keys} before and after. */
  public Forecast run(String source, List<WeightedKey> keys) {
    LongSummaryStatistics records =
        keys.stream().mapToLong(WeightedKey::records).summaryStatistics();
    List<WeightedKey> hottest =
        WeightedKey.hottest(keys, HOTTEST).stream()
            .filter(key -> key.records() > records.getMin())
            .toList();
    return new Forecast(
        source,
        keys.size(),
        records.getSum(),
        from,
        to,
        (double) Math.abs(to - from) / Math.max(from, to),
        layouts.stream().map(layout -> run(layout, keys, hottest)).toList());
  }

  private Outcome run(Layout layout, List<WeightedKey> keys, List<WeightedKey> hottest) {
    Placement before = layout.placement(from);
    Placement after = layout.placement(to);
    long[] keysBefore = new long[from];
    long[] keysAfter = new long[to];
    long[] recordsBefore = new long[from];
    long[] recordsAfter = new long[to];
    long movedKeys = 0;
    long movedRecords = 0;
    for (WeightedKey key : keys) {
      int source = before.partition(key.key().get());
      int target = after.partition(key.key().get());
      keysBefore[source]++;
      keysAfter[target]++;
      recordsBefore[source] += key.records();
      recordsAfter[target] += key.records();
      if (source != target) {
        movedKeys++;
        movedRecords += key.records();
      }
    }
    return new Outcome(
        layout.toString(),
        movedKeys,
        movedRecords,
        Load.of(keysBefore),
        Load.of(keysAfter),
        Load.of(recordsBefore),
        Load.of(recordsAfter),
        hottest.stream()
            .map(
                key ->
                    new HotKey(
                        key.label(),
                        key.records(),
                        before.partition(key.key().get()),
                        after.partition(key.key().get())))
            .toList(),
        () -> flows(keys, before, after));
  }

  private List<StoreMove.Flow> flows(List<WeightedKey> keys, Placement before, Placement after) {
    int[] routes =
        keys.stream()
            .map(key -> key.key().get())
            .mapToInt(key -> before.partition(key) * to + after.partition(key))
            .sorted()
            .toArray();
    List<StoreMove.Flow> flows = new ArrayList<>();
    int first = 0;
    for (int next = 1; next <= routes.length; next++) {
      if (next == routes.length || routes[next] != routes[first]) {
        flows.add(new StoreMove.Flow(routes[first] / to, routes[first] % to, next - first));
        first = next;
      }
    }
    return flows;
  }
}
