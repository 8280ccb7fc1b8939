package io.stayput.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A layout under which no partition gets more than 1 + ε times its share of some measured traffic.
 * The share is the mean, or under {@code weights=} the partition's part of the weight.
 *
 * <pre>{@code
 * BoundedLoad result = BoundedLoad.compute(Layout.parse("slots"), 12, traffic, 0.05);
 * if (result.isMet()) {
 *   System.out.println(result.layout());
 * }
 * }</pre>
 *
 * <p>The result is the given layout with a few keys pinned or slots mapped, so all producers agree
 * on it. The search is greedy: it moves few keys, but not always the fewest. Immutable.
 */
public final class BoundedLoad {
  private static final double MAX_EPSILON = 100;

  private final Layout layout;
  private final List<KeyLoad> hotKeys;
  private final long[] capacities;
  private final long[] before;
  private final long[] after;
  private final long movedKeys;
  private final long movedLoad;

  private BoundedLoad(Placement from, Balancer balancer, List<KeyLoad> keys, long[] capacities) {
    this.layout = balancer.layout();
    this.hotKeys = List.copyOf(balancer.hotKeys());
    this.capacities = capacities;
    this.before = new long[capacities.length];
    this.after = new long[capacities.length];
    Placement to = layout.placement(capacities.length);
    long keysMoved = 0;
    long loadMoved = 0;
    for (KeyLoad each : keys) {
      int source = from.partition(each.key);
      int target = to.partition(each.key);
      before[source] += each.load;
      after[target] += each.load;
      keysMoved += source == target ? 0 : 1;
      loadMoved += source == target ? 0 : each.load;
    }
    this.movedKeys = keysMoved;
    this.movedLoad = loadMoved;
  }

  /**
   * Bounds the load of {@code current} on a topic of {@code partitionCount} partitions.
   *
   * @param traffic in any order; the loads of equal keys add up
   * @param epsilon 0.05 allows 5% over the share
   * @throws IllegalArgumentException if there is no traffic, or the layout takes no pins
   */
  public static BoundedLoad compute(
      Layout current, int partitionCount, Collection<KeyLoad> traffic, double epsilon) {
    if (!(epsilon >= 0 && epsilon <= MAX_EPSILON)) {
      throw Syntax.refusal(
          "Epsilon must be from 0 to 100, not %s. For 5%% over the mean, give 0.05.", epsilon);
    }
    Placement from = current.placement(partitionCount);
    if (current.key().isPresent()) {
      throw Syntax.refusal(
          "Cannot balance '%s' on whole keys. Give the values that key= reads as the keys, leave"
              + " key= out, and add it to the result.",
          current);
    }
    if (!current.takesPins()) {
      throw Syntax.refusal(
          "Cannot balance '%s': ketama and redis take no pins. Use slots.", current);
    }
    if (from.partitions() > Algorithm.MAX_PARTITIONS) {
      throw Syntax.refusal(
          "Cannot balance %s partitions. The limit is %s.",
          from.partitions(), Algorithm.MAX_PARTITIONS);
    }
    // A partition of weight 0 holds only what someone has pinned there on purpose.
    List<KeyLoad> keys =
        merged(
            traffic.stream()
                .filter(each -> each.load > 0 && !current.removes(from.partition(each.key)))
                .collect(Collectors.toList()));
    if (keys.isEmpty()) {
      throw Syntax.refusal("There is no traffic to balance. Give keys with a load above 0.");
    }
    long total = keys.stream().mapToLong(KeyLoad::load).reduce(0, Math::addExact);
    long[] capacities = capacities(current.options().weights(), from.partitions(), total, epsilon);
    return new BoundedLoad(
        from, new Balancer(current, from, keys, capacities, epsilon), keys, capacities);
  }

  /** Heaviest first, in an order that does not depend on the caller's. */
  private static List<KeyLoad> merged(Collection<KeyLoad> traffic) {
    // Sorting each slot's few keys finds equal ones sooner than a map or one sort of them all.
    Map<Integer, List<KeyLoad>> bySlot =
        traffic.stream().collect(Collectors.groupingBy(KeyLoad::slot));
    List<KeyLoad> merged = new ArrayList<>(traffic.size());
    for (List<KeyLoad> slot : new TreeMap<>(bySlot).values()) {
      slot.sort(KeyLoad::compareKeys);
      KeyLoad sum = slot.get(0);
      for (KeyLoad each : slot.subList(1, slot.size())) {
        if (sum.compareKeys(each) == 0) {
          sum = new KeyLoad(sum.key, Math.addExact(sum.load, each.load));
        } else {
          merged.add(sum);
          sum = each;
        }
      }
      merged.add(sum);
    }
    merged.sort((one, other) -> Long.compare(other.load, one.load));
    return merged;
  }

  private static long[] capacities(Weights weights, int partitions, long total, double epsilon) {
    long allWeight = IntStream.range(0, partitions).mapToLong(weights::of).sum();
    return IntStream.range(0, partitions)
        .mapToDouble(partition -> (double) total * weights.of(partition) / allWeight)
        // Loads are whole numbers, so some partition must round its share up.
        .mapToLong(
            share ->
                (long) Math.min((double) total, Math.max(Math.ceil(share), share * (1 + epsilon))))
        .toArray();
  }

  /** Returns the best layout found, which is the given one if that meets the bound. */
  public Layout layout() {
    return layout;
  }

  /** Returns whether every partition is within its {@link #capacity}. */
  public boolean isMet() {
    return IntStream.range(0, after.length).allMatch(each -> after[each] <= capacities[each]);
  }

  /**
   * Returns the keys that alone exceed every capacity, heaviest first. No layout can meet the bound
   * then. Each gets a partition nearly to itself, and the others are bounded as usual.
   */
  public List<KeyLoad> hotKeys() {
    return hotKeys;
  }

  /** Returns how many partitions are in use. */
  public int partitions() {
    return capacities.length;
  }

  /** Returns the most load that the bound allows a partition. */
  public long capacity(int partition) {
    return capacities[partition];
  }

  public long loadBefore(int partition) {
    return before[partition];
  }

  public long loadAfter(int partition) {
    return after[partition];
  }

  /** Returns how many of the given keys change partition. */
  public long movedKeys() {
    return movedKeys;
  }

  public long movedLoad() {
    return movedLoad;
  }
}
