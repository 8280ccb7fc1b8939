package io.stayput.placement;

/** Jump consistent hash (Lamping and Veach, arXiv:1406.2294), bit for bit. It needs no table. */
final class Jump extends ConsistentPlacement {
  private static final long MULTIPLIER = 2862933555777941757L;

  Jump(int partitions) {
    super(partitions);
  }

  @Override
  int ownerOf(long hash) {
    long state = hash;
    long owner;
    long next = 0;
    do {
      owner = next;
      state = state * MULTIPLIER + 1;
      next = (long) ((owner + 1) * (0x1p31 / (double) ((state >>> 33) + 1)));
    } while (next < partitions());
    return (int) owner;
  }
}
