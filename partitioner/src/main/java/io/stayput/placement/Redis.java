package io.stayput.placement;

import java.util.Arrays;

/** Redis Cluster's 16,384 slots: CRC-16/XMODEM of the key, or of its {@code {hash tag}}. */
final class Redis extends Placement {
  static final int SLOTS = 16_384;

  /** A little over the most nodes that Redis suggests. */
  static final int MAX_PARTITIONS = 1_024;

  private static final int POLYNOMIAL = 0x1021;
  private static final int STEP = 4;

  /** Entry {@code 256 * n + b} is the checksum of byte b and n zero bytes. */
  private static final char[] CHECKSUMS = checksums();

  private final char[] owners;

  Redis(int partitions, SlotMap map) {
    super(partitions);
    owners = map.overwrite(evenRanges(partitions));
  }

  /** The ranges of {@code redis-cli --cluster create}, which counts in 32-bit floats. */
  private static char[] evenRanges(int partitions) {
    char[] owners = new char[SLOTS];
    float share = (float) SLOTS / partitions;
    float cursor = 0;
    int first = 0;
    for (int partition = 0; partition < partitions; partition++) {
      int end = partition == partitions - 1 ? SLOTS : Math.round(cursor + share - 1) + 1;
      Arrays.fill(owners, first, end, (char) partition);
      first = end;
      cursor += share;
    }
    return owners;
  }

  @Override
  int place(byte[] key, int offset, int length) {
    return owners[slot(key, offset, length)];
  }

  static int slot(byte[] key, int offset, int length) {
    int end = offset + length;
    int open = indexOf('{', key, offset, end);
    int close = indexOf('}', key, open + 1, end);
    boolean tagged = close < end && close > open + 1;
    return (tagged ? checksum(key, open + 1, close) : checksum(key, offset, end)) & (SLOTS - 1);
  }

  /** Returns {@code end} or more if there is none. */
  private static int indexOf(char wanted, byte[] key, int from, int end) {
    int at = from;
    while (at < end && key[at] != wanted) {
      at++;
    }
    return at;
  }

  private static int checksum(byte[] key, int from, int end) {
    int sum = 0;
    int at = from;
    for (; at <= end - STEP; at += STEP) {
      sum =
          CHECKSUMS[768 + ((sum >> 8 ^ key[at]) & 0xff)]
              ^ CHECKSUMS[512 + ((sum ^ key[at + 1]) & 0xff)]
              ^ CHECKSUMS[256 + (key[at + 2] & 0xff)]
              ^ CHECKSUMS[key[at + 3] & 0xff];
    }
    for (; at < end; at++) {
      sum = sum << 8 ^ CHECKSUMS[(sum >> 8 ^ key[at]) & 0xff];
    }
    return sum;
  }

  private static char[] checksums() {
    char[] table = new char[256 * STEP];
    for (int entry = 0; entry < table.length; entry++) {
      int sum = entry < 256 ? entry << 8 : table[entry - 256];
      for (int bit = 0; bit < 8; bit++) {
        sum = sum << 1 ^ ((sum & 0x8000) == 0 ? 0 : POLYNOMIAL);
      }
      table[entry] = (char) sum;
    }
    return table;
  }
}
