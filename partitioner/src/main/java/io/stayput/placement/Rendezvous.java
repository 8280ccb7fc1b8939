package io.stayput.placement;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Highest random weight (Thaler and Ravishankar, 1998), weighted by the logarithmic method. A
 * look-up costs O(partitions).
 */
final class Rendezvous extends Xxh3Placement implements Ranking {
  /*
   * Each partition draws a 49-bit number u for the key, and scores weight / -ln(u), with u read as a
   * fraction. Equal scores go to the higher draw, then the higher partition. A ticket is
   * draw << 14 | partition, so within one weight the highest ticket wins: it takes a logarithm for
   * each distinct weight, and none if there is only one.
   */

  private static final int PARTITION_BITS = 14;
  private static final long PARTITION_MASK = (1 << PARTITION_BITS) - 1;
  private static final long STRIDE = 0x9e3779b97f4a7c15L;

  /** The partitions of each distinct weight above 0. */
  private final int[][] groups;

  private final int[] weightOf;

  Rendezvous(int partitions, Weights weights) {
    super(partitions);
    weightOf = IntStream.range(0, partitions).map(weights::of).toArray();
    groups =
        IntStream.range(0, partitions)
            .filter(partition -> weightOf[partition] > 0)
            .boxed()
            .collect(Collectors.groupingBy(partition -> weightOf[partition]))
            .values()
            .stream()
            .map(group -> group.stream().mapToInt(Integer::intValue).toArray())
            .toArray(int[][]::new);
  }

  @Override
  int ownerOf(long hash) {
    long best = highestTicket(hash, groups[0]);
    double bestScore = groups.length == 1 ? 0 : score(best);
    for (int group = 1; group < groups.length; group++) {
      long ticket = highestTicket(hash, groups[group]);
      double score = score(ticket);
      if (score > bestScore || (score == bestScore && ticket > best)) {
        best = ticket;
        bestScore = score;
      }
    }
    return partitionOf(best);
  }

  @Override
  public PrimitiveIterator.OfInt preferences(long hash) {
    var queue =
        new PriorityQueue<>(
            Map.Entry.<Double, Long>comparingByKey()
                .thenComparing(Map.Entry.comparingByValue(Comparator.naturalOrder()))
                .reversed());
    Arrays.stream(groups)
        .flatMapToInt(Arrays::stream)
        .mapToLong(partition -> ticket(hash, partition))
        .forEach(ticket -> queue.add(Map.entry(groups.length == 1 ? 0 : score(ticket), ticket)));
    return IntStream.range(0, queue.size())
        .map(rank -> partitionOf(queue.remove().getValue()))
        .iterator();
  }

  private static long highestTicket(long hash, int[] partitions) {
    long highest = 0;
    for (int partition : partitions) {
      highest = Math.max(highest, ticket(hash, partition));
    }
    return highest;
  }

  /** The draw is the top of output {@code partition} of SplitMix64, seeded with the hash. */
  private static long ticket(long hash, int partition) {
    long mixed = hash + (partition + 1) * STRIDE;
    mixed = (mixed ^ mixed >>> 30) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ mixed >>> 27) * 0x94d049bb133111ebL;
    return ((mixed ^ mixed >>> 31) >>> 1 & ~PARTITION_MASK) | partition;
  }

  /** StrictMath gives the same answer on every machine. */
  private double score(long ticket) {
    double fraction = ((double) (ticket >>> PARTITION_BITS) + 0.5) * 0x1p-49;
    return weightOf[partitionOf(ticket)] / -StrictMath.log(fraction);
  }

  private static int partitionOf(long ticket) {
    return (int) (ticket & PARTITION_MASK);
  }
}
