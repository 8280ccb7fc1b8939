package io.stayput.placement;

import java.util.Arrays;

/** Sends some keys to fixed partitions, and the rest to another placement. */
final class Pinned extends Placement {
  /*
   * The hash that the other placement needs anyway picks one bit of a filter with over 64 bits a
   * pin. So nearly every unpinned key costs one read. The others go on to an
   * open-addressed table, where the bytes are compared.
   */

  private final HashedPlacement others;
  private final long[] filter;
  private final byte[][] keys;
  private final int[] owners;

  Pinned(HashedPlacement others, Pins pins) {
    super(others.partitions());
    this.others = others;
    int cells = Math.max(64, Integer.highestOneBit(pins.partitions().size()) * 4);
    filter = new long[cells];
    keys = new byte[cells][];
    owners = new int[cells];
    pins.partitions().forEach(this::add);
  }

  private void add(byte[] key, int owner) {
    long hash = others.hash(key, 0, key.length);
    filter[wordOf(hash)] |= 1L << hash;
    int cell = cellOf(hash, key, 0, key.length);
    keys[cell] = key;
    owners[cell] = owner;
  }

  @Override
  int place(byte[] key, int offset, int length) {
    long hash = others.hash(key, offset, length);
    if ((filter[wordOf(hash)] & (1L << hash)) != 0) {
      int cell = cellOf(hash, key, offset, length);
      if (keys[cell] != null) {
        return owners[cell];
      }
    }
    return others.ownerOf(hash);
  }

  private int wordOf(long hash) {
    return ((int) hash >>> 6) & (filter.length - 1);
  }

  /** Returns the cell that holds the key, or else the free one where it would go. */
  private int cellOf(long hash, byte[] key, int offset, int length) {
    int cell = wordOf(hash);
    while (keys[cell] != null
        && !Arrays.equals(keys[cell], 0, keys[cell].length, key, offset, offset + length)) {
      cell = (cell + 1) & (keys.length - 1);
    }
    return cell;
  }
}
