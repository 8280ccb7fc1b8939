package io.stayput.placement;

import static io.stayput.placement.Slots.SLOTS;

import java.util.Arrays;

/**
 * Builds the table of {@code slots} under weights, by passing as few slots as each change needs.
 */
final class WeightedSlots {
  /*
   * Slots are shared out like seats under Sainte-Laguë's method: a partition's seat i, from 0, has
   * the rank (2i + 1) / weight, and the 65,536 lowest ranks are filled. Raising one weight cannot
   * win another partition a seat, nor lowering it lose one, so slots pass only to or from the
   * partition that changed. Joining and leaving are changes from and to weight 0.
   *
   * Each partition keeps its slots in a stack. Under equal weights this is the row that Slots
   * describes, and the tables are the same. A slot passed costs O(log n).
   */

  private static final int PARTITION_BITS = 14;
  private static final int RANK_SCALE_BITS = 30;

  /** Above every rank, with room for a partition. */
  private static final long NEVER = 1L << 62;

  private final int[] weights;
  private final int[] seats;
  private final char[] top;
  private final char[] below = new char[SLOTS];
  private final char[] owners = new char[SLOTS];
  private final Tournament bestEmptySeat;

  /** Holds negated ranks. */
  private final Tournament worstFilledSeat;

  private final char[] given = new char[SLOTS];
  private final char[] takers = new char[SLOTS];
  private int count = 1;

  /** Starts with one partition, which holds every slot. */
  WeightedSlots(int mostPartitions) {
    weights = new int[mostPartitions];
    seats = new int[mostPartitions];
    top = new char[mostPartitions];
    bestEmptySeat = new Tournament(mostPartitions);
    worstFilledSeat = new Tournament(mostPartitions);
    for (int slot = 0; slot < SLOTS; slot++) {
      push(0, (char) slot);
    }
    seats[0] = SLOTS;
  }

  /** Reweights the partitions there are, and then adds or removes one at a time. */
  void advance(Weights next, int nextCount) {
    for (int partition = 0; partition < count; partition++) {
      setWeight(partition, next.of(partition));
    }
    settle();
    for (; count < nextCount; count++) {
      setWeight(count, next.of(count));
      settle();
    }
    for (; count > nextCount; count--) {
      setWeight(count - 1, 0);
      settle();
    }
  }

  char[] owners() {
    return owners;
  }

  private void setWeight(int partition, int weight) {
    weights[partition] = weight;
    rankSeats(partition);
  }

  private void settle() {
    int passed = 0;
    while (bestEmptySeat.least() < Math.min(NEVER, -worstFilledSeat.least())) {
      int giver = partitionOf(-worstFilledSeat.least());
      int taker = partitionOf(bestEmptySeat.least());
      given[passed] = top[giver];
      top[giver] = below[top[giver]];
      takers[passed++] = (char) taker;
      seats[giver]--;
      seats[taker]++;
      rankSeats(giver);
      rankSeats(taker);
    }
    for (int i = 0; i < passed; i++) {
      push(takers[i], given[passed - 1 - i]);
    }
  }

  private void push(int partition, char slot) {
    below[slot] = top[partition];
    top[partition] = slot;
    owners[slot] = (char) partition;
  }

  private void rankSeats(int partition) {
    int filled = seats[partition];
    bestEmptySeat.set(partition, rank(partition, filled));
    worstFilledSeat.set(partition, filled == 0 ? Long.MAX_VALUE : -rank(partition, filled - 1));
  }

  private long rank(int partition, int seat) {
    int weight = weights[partition];
    long rank =
        weight == 0 ? NEVER : (((2L * seat + 1) << RANK_SCALE_BITS) / weight) << PARTITION_BITS;
    return rank | partition;
  }

  private static int partitionOf(long rank) {
    return (int) rank & ((1 << PARTITION_BITS) - 1);
  }

  /** The least of a fixed number of changing values. */
  private static final class Tournament {
    private final long[] tree;

    Tournament(int size) {
      tree = new long[2 * size];
      Arrays.fill(tree, Long.MAX_VALUE);
    }

    long least() {
      return tree[1];
    }

    void set(int index, long value) {
      long least = value;
      for (int node = tree.length / 2 + index; node > 0 && tree[node] != least; node >>= 1) {
        tree[node] = least;
        least = Math.min(least, tree[node ^ 1]);
      }
    }
  }
}
