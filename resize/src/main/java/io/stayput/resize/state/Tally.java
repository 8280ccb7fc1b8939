package io.stayput.resize.state;

/** The digests of a partition's live entries, one for each combination of flags in use. */
final class Tally {
  private int[] flags = new int[16];
  private long[] entries = new long[16];
  private long[] sums = new long[16];
  private int size;

  void replace(int oldFlags, long oldHash, int newFlags, long newHash) {
    if (oldHash != Ledger.ABSENT) {
      add(oldFlags, -1, -oldHash);
    }
    if (newHash != Ledger.ABSENT) {
      add(newFlags, 1, newHash);
    }
  }

  /** The digest of the entries that have all of {@code required}. */
  Digest digest(int required) {
    Digest digest = Digest.EMPTY;
    for (int i = 0; i < flags.length; i++) {
      if ((flags[i] & required) == required) {
        digest = digest.plus(new Digest(entries[i], sums[i]));
      }
    }
    return digest;
  }

  private void add(int key, long count, long sum) {
    int mask = flags.length - 1;
    int i = ((key * 0x9e3779b9) >>> 12) & mask;
    while (flags[i] != key && flags[i] != 0) {
      i = (i + 1) & mask;
    }
    entries[i] += count;
    sums[i] += sum;
    if (flags[i] == 0) {
      flags[i] = key;
      if (++size > flags.length / 2) {
        grow();
      }
    }
  }

  private void grow() {
    int[] oldFlags = flags;
    long[] oldEntries = entries;
    long[] oldSums = sums;
    flags = new int[oldFlags.length * 2];
    entries = new long[flags.length];
    sums = new long[flags.length];
    size = 0;
    for (int i = 0; i < oldFlags.length; i++) {
      if (oldFlags[i] != 0) {
        add(oldFlags[i], oldEntries[i], oldSums[i]);
      }
    }
  }
}
