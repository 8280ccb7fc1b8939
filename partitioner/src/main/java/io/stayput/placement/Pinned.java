package io.stayput.placement;

import java.util.Arrays;

/** Sends some keys to fixed partitions, and the rest to another placement. */
final class Pinned extends Placement {
  /*
   * The hash that the other placement needs anyway picks one bit of a filter with over 64 bits a
   * pin. So nearly every unpinned key costs one multiplication and one read. The others go on to an
   * open-addressed table, where the bytes are compared.
   */

  private static final long SPREAD = 0x9e3779b97f4a7c15L;

  private final HashedPlacement others;
  private final long[] filter;
  private final int bitShift;
  private final byte[][] keys;
  private final int[] owners;

  Pinned(HashedPlacement others, Pins pins) {
    super(others.partitions());
    this.others = others;
    int cells = Math.max(64, Integer.highestOneBit(pins.partitions().size()) * 4);
    filter = new long[cells];
    bitShift = 64 - Integer.numberOfTrailingZeros(cells * 64);
    keys = new byte[cells][];
    owners = new int[cells];
    pins.partitions().forEach(this::add);
  }

  private void add(byte[] key, int owner) {
    int bit = bitOf(others.hash(key, 0, key.length));
    filter[bit >> 6] |= 1L << bit;
    int cell = cellOf(bit, key, 0, key.length);
    keys[cell] = key;
    owners[cell] = owner;
  }

  @Override
  int place(byte[] key, int offset, int length) {
    long hash = others.hash(key, offset, length);
    int bit = bitOf(hash);
    if ((filter[bit >> 6] & 1L << bit) != 0) {
      int cell = cellOf(bit, key, offset, length);
      if (keys[cell] != null) {
        return owners[cell];
      }
    }
    return others.ownerOf(hash);
  }

  private int bitOf(long hash) {
    return (int) ((hash * SPREAD) >>> bitShift);
  }

  /** Returns the cell that holds the key, or else the free one where it would go. */
  private int cellOf(int bit, byte[] key, int offset, int length) {
    int cell = bit >> 6;
    while (keys[cell] != null
        && !Arrays.equals(keys[cell], 0, keys[cell].length, key, offset, offset + length)) {
      cell = (cell + 1) & (keys.length - 1);
    }
    return cell;
  }
}
