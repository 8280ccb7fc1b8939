package io.stayput.placement;

import java.util.Arrays;

/**
 * Maglev hashing (Eisenbud et al., NSDI 2016) on a table of 65,537 entries. Shares differ by one
 * entry at most, but growth moves a few keys between old partitions.
 */
final class Maglev extends Xxh3Placement {
  private static final int ENTRIES = 65_537;
  private static final char FREE = Character.MAX_VALUE;

  private final char[] owners;

  Maglev(int partitions) {
    super(partitions);
    int[] offsets = new int[partitions];
    int[] skips = new int[partitions];
    for (int partition = 0; partition < partitions; partition++) {
      long hash = XXH3.hashLongToLong(partition);
      offsets[partition] = (int) ((hash >>> 32) % ENTRIES);
      skips[partition] = (int) ((hash & 0xffffffffL) % (ENTRIES - 1)) + 1;
    }
    owners = fill(ENTRIES, offsets, skips);
  }

  /** The partitions take turns to claim their next free entry. {@code entries} is a prime. */
  static char[] fill(int entries, int[] offsets, int[] skips) {
    char[] owners = new char[entries];
    Arrays.fill(owners, FREE);
    int[] next = offsets.clone();
    for (int turn = 0; turn < entries; turn++) {
      int partition = turn % next.length;
      int entry = next[partition];
      while (owners[entry] != FREE) {
        entry += skips[partition] - entries;
        entry += (entry >> 31) & entries;
      }
      owners[entry] = (char) partition;
      next[partition] = entry;
    }
    return owners;
  }

  @Override
  int ownerOf(long hash) {
    return owners[(int) (((hash >>> 32) * ENTRIES) >>> 32)];
  }
}
