package io.stayput.placement;

import java.util.PrimitiveIterator;
import java.util.stream.IntStream;

/** Labelled nodes on a circle of 2^32 positions, searched through an index. */
final class Circle {
  /*
   * A position belongs to the first node at or after it, and among nodes at one position to the
   * lowest label. A node is stored as position << 31 | label, so sorting gives that order. The index
   * cuts the circle into equal cells, more of them than nodes, and names each cell's first
   * candidate: a look-up is two reads and rarely a third.
   */

  private static final int LABEL_BITS = 31;
  private static final long LABEL_MASK = (1L << LABEL_BITS) - 1;

  private final long[] nodes;
  private final int[] firstNodeOfCell;
  private final int cellShift;

  /** Takes at least one {@link #node}, in any order. */
  Circle(long[] unsorted) {
    int count = unsorted.length;
    firstNodeOfCell = new int[Integer.highestOneBit(count) * 4];
    cellShift = 32 + LABEL_BITS - Integer.numberOfTrailingZeros(firstNodeOfCell.length);
    nodes = new long[count + 1];
    sortAndIndex(unsorted);
    // A copy of the first node, past every position, closes the circle.
    nodes[count] = node(-1, (int) (nodes[0] & LABEL_MASK));
  }

  /** Positions are random, so a counting sort by cell leaves next to nothing to compare. */
  private void sortAndIndex(long[] unsorted) {
    for (long node : unsorted) {
      firstNodeOfCell[cellOf(node)]++;
    }
    for (int cell = 1; cell < firstNodeOfCell.length; cell++) {
      firstNodeOfCell[cell] += firstNodeOfCell[cell - 1];
    }
    for (long node : unsorted) {
      nodes[--firstNodeOfCell[cellOf(node)]] = node;
    }
    for (int next = 1; next < unsorted.length; next++) {
      long node = nodes[next];
      int at = next;
      for (; at > 0 && nodes[at - 1] > node; at--) {
        nodes[at] = nodes[at - 1];
      }
      nodes[at] = node;
    }
  }

  /** The position is unsigned. */
  static long node(int position, int label) {
    return Integer.toUnsignedLong(position) << LABEL_BITS | label;
  }

  int labelAt(int position) {
    return label(find(position));
  }

  /** Returns every node's label once, clockwise from the position. */
  PrimitiveIterator.OfInt labelsFrom(int position) {
    int first = find(position);
    int count = nodes.length - 1;
    return IntStream.range(0, count).map(step -> label((first + step) % count)).iterator();
  }

  private int find(int position) {
    long least = node(position, 0);
    int node = firstNodeOfCell[cellOf(least)];
    // The first step is a coin toss for the branch predictor, so it is taken by arithmetic.
    node += (int) ((nodes[node] - least) >>> 63);
    while (nodes[node] < least) {
      node++;
    }
    return node;
  }

  private int cellOf(long node) {
    return (int) (node >>> cellShift);
  }

  private int label(int node) {
    return (int) (nodes[node] & LABEL_MASK);
  }
}
