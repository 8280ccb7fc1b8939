package io.stayput.placement;

/** A placement in two steps, so that pins can share the first. */
abstract class HashedPlacement extends Placement {
  HashedPlacement(int partitions) {
    super(partitions);
  }

  abstract long hash(byte[] key, int offset, int length);

  abstract int ownerOf(long hash);
}
