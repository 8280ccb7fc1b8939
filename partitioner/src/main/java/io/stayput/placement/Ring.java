package io.stayput.placement;

import java.util.PrimitiveIterator;
import java.util.stream.IntStream;

/**
 * A hash ring with virtual nodes (Karger et al., 1997). Positions are the top 32 bits of a hash,
 * and virtual node v of partition p stands at the hash of the little-endian long p << 32 | v.
 */
final class Ring extends Xxh3Placement implements Ranking {
  static final int DEFAULT_VNODES = 256;
  static final int MAX_VNODES = 4096;
  static final int MAX_NODES = 1 << 22;

  private final Circle circle;

  Ring(int partitions, int vnodes, Weights weights) {
    super(partitions);
    long[] nodes = new long[(int) nodeCount(partitions, vnodes, weights)];
    int next = 0;
    for (int partition = 0; partition < partitions; partition++) {
      for (int vnode = nodesOf(partition, vnodes, weights) - 1; vnode >= 0; vnode--) {
        long hash = XXH3.hashLongToLong((long) partition << 32 | vnode);
        nodes[next++] = Circle.node(position(hash), partition);
      }
    }
    circle = new Circle(nodes);
  }

  static long nodeCount(int partitions, int vnodes, Weights weights) {
    return IntStream.range(0, partitions).mapToLong(each -> nodesOf(each, vnodes, weights)).sum();
  }

  private static int nodesOf(int partition, int vnodes, Weights weights) {
    long weight = weights.of(partition);
    return weight == 0 ? 0 : (int) Math.max(1, (vnodes * weight + Weights.ONE / 2) / Weights.ONE);
  }

  @Override
  int ownerOf(long hash) {
    return circle.labelAt(position(hash));
  }

  @Override
  public PrimitiveIterator.OfInt preferences(long hash) {
    return circle.labelsFrom(position(hash));
  }

  private static int position(long hash) {
    return (int) (hash >>> 32);
  }
}
