package io.stayput.placement;

/**
 * Continues a topic that a modulo formula filled: keys stay where the formula put them until a
 * consistent algorithm claims them for an added partition.
 */
final class Adopted extends HashedPlacement {
  private final Modulo before;
  private final Xxh3Placement algorithm;

  Adopted(Modulo before, Xxh3Placement algorithm) {
    super(algorithm.partitions());
    this.before = before;
    this.algorithm = algorithm;
  }

  @Override
  int place(byte[] key, int offset, int length) {
    return ownerOf(hash(key, offset, length));
  }

  @Override
  long hash(byte[] key, int offset, int length) {
    return before.hash(key, offset, length);
  }

  @Override
  int ownerOf(long hash) {
    int original = before.ownerOf(hash);
    int chosen = algorithm.ownerOf(mix(hash));
    // All ones if the choice is an adopted partition and the original one is still in use. The
    // outcome is random, so a branch would be mispredicted.
    int stays = ((chosen - before.partitions()) & (original - partitions())) >> 31;
    return chosen ^ ((chosen ^ original) & stays);
  }

  /** Stands in for a second pass over the key: the top bits do not depend on the remainder. */
  private static long mix(long hash) {
    long mixed = hash * 0xbf58476d1ce4e5b9L;
    return (mixed ^ mixed >>> 32) * 0x94d049bb133111ebL;
  }
}
