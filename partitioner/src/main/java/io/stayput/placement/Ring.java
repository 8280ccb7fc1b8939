package io.stayput.placement;

import java.util.Arrays;

/** A hash ring with virtual nodes (Karger et al., 1997), searched through an index. */
final class Ring extends ConsistentPlacement {
  /*
   * Positions are the top 32 bits of a hash. Virtual node v of partition p stands at the hash of
   * the little-endian long p << 32 | v. A key belongs to the first node at or after it, and among
   * nodes at one position to the lowest partition.
   *
   * A node is stored as position << 31 | partition, so sorting gives that order. The index cuts the
   * ring into equal cells, more of them than nodes, and names each cell's first candidate: a look-up
   * is two reads and rarely a third.
   */

  static final int DEFAULT_VNODES = 256;
  static final int MAX_VNODES = 4096;
  static final int MAX_NODES = 1 << 22;

  private static final int OWNER_BITS = 31;
  private static final long OWNER_MASK = (1L << OWNER_BITS) - 1;

  private final long[] nodes;
  private final int[] firstNodeOfCell;
  private final int cellShift;

  Ring(int partitions, int vnodes) {
    super(partitions);
    int count = partitions * vnodes;
    nodes = new long[count + 1];
    for (int partition = 0; partition < partitions; partition++) {
      for (int vnode = 0; vnode < vnodes; vnode++) {
        long hash = XXH3.hashLongToLong((long) partition << 32 | vnode);
        nodes[partition * vnodes + vnode] = position(hash) | partition;
      }
    }
    Arrays.sort(nodes, 0, count);
    // A copy of the first node, past every position, closes the ring.
    nodes[count] = position(-1L) | (nodes[0] & OWNER_MASK);

    firstNodeOfCell = new int[Integer.highestOneBit(count) * 4];
    cellShift = 32 + OWNER_BITS - Integer.numberOfTrailingZeros(firstNodeOfCell.length);
    int node = 0;
    for (int cell = 0; cell < firstNodeOfCell.length; cell++) {
      node = firstAtOrAfter((long) cell << cellShift, node);
      firstNodeOfCell[cell] = node;
    }
  }

  @Override
  int ownerOf(long hash) {
    long position = position(hash);
    int node = firstNodeOfCell[(int) (position >>> cellShift)];
    // The first step is a coin toss for the branch predictor, so it is taken by arithmetic.
    node += (int) ((nodes[node] - position) >>> 63);
    return (int) (nodes[firstAtOrAfter(position, node)] & OWNER_MASK);
  }

  private int firstAtOrAfter(long position, int from) {
    int node = from;
    while (nodes[node] < position) {
      node++;
    }
    return node;
  }

  private static long position(long hash) {
    return hash >>> 32 << OWNER_BITS;
  }
}
