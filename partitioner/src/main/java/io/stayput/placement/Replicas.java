package io.stayput.placement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A key's first few distinct owners under {@code ring} or {@code rendezvous}, for data that is kept
 * more than once. The first is the key's partition. Giving an owner weight 0 promotes the next.
 *
 * <pre>{@code
 * Replicas replicas = Replicas.inRacks(Layout.parse("ring"), List.of("a", "b", "a", "b"), 2);
 * List<Integer> owners = replicas.owners(key);
 * }</pre>
 *
 * <p>Immutable and thread-safe. Making one may build a table, and a look-up allocates.
 */
public final class Replicas {
  private final Ranking ranking;
  private final List<?> racks;
  private final int copies;

  private Replicas(Ranking ranking, List<?> racks, int copies) {
    this.ranking = ranking;
    this.racks = racks;
    this.copies = copies;
  }

  /**
   * Returns {@code copies} owners for each key, among {@code partitionCount} partitions.
   *
   * @throws IllegalArgumentException if the layout has no replicas, or too few partitions
   */
  public static Replicas of(Layout layout, int partitionCount, int copies) {
    Placement placement = layout.placement(partitionCount);
    List<Integer> own =
        IntStream.range(0, placement.partitions()).boxed().collect(Collectors.toList());
    return checked(layout, placement, own, "partitions", copies);
  }

  /**
   * Returns {@code copies} owners for each key, each in another rack.
   *
   * @param racks the rack of each partition, in turn
   * @throws IllegalArgumentException if the layout has no replicas, or too few racks
   */
  public static Replicas inRacks(Layout layout, List<String> racks, int copies) {
    return checked(layout, layout.placement(racks.size()), List.copyOf(racks), "racks", copies);
  }

  private static Replicas checked(
      Layout layout, Placement placement, List<?> racks, String noun, int copies) {
    if (!(placement instanceof Ranking)) {
      throw Syntax.refusal(
          "Layout '%s' has no replicas. Use ring or rendezvous, with no option but vnodes, weights"
              + " and partitions.",
          layout);
    }
    long available =
        IntStream.range(0, placement.partitions())
            .filter(partition -> !layout.removes(partition))
            .mapToObj(racks::get)
            .distinct()
            .count();
    if (copies < 1 || copies > available) {
      throw Syntax.refusal(
          "Cannot keep %s copies in the %s %s that are in use. Ask for 1 to %s.",
          copies, available, noun, available);
    }
    return new Replicas((Ranking) placement, racks, copies);
  }

  /** Returns the key's owners, in order of preference. */
  public List<Integer> owners(byte[] key) {
    PrimitiveIterator.OfInt preferences =
        ranking.preferences(Xxh3Placement.XXH3.hashBytesToLong(key));
    List<Integer> owners = new ArrayList<>(copies);
    Set<Object> taken = new HashSet<>();
    while (owners.size() < copies) {
      int partition = preferences.nextInt();
      if (taken.add(racks.get(partition))) {
        owners.add(partition);
      }
    }
    return Collections.unmodifiableList(owners);
  }
}
