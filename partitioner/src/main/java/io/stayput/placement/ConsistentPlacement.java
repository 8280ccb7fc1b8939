package io.stayput.placement;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/** Places a key by its XXH3-64 hash, so that growth moves keys only to the added partitions. */
abstract class ConsistentPlacement extends Placement {
  static final Hasher64 XXH3 = Hashing.xxh3_64();

  ConsistentPlacement(int partitions) {
    super(partitions);
  }

  @Override
  final int place(byte[] key, int offset, int length) {
    return ownerOf(XXH3.hashBytesToLong(key, offset, length));
  }

  abstract int ownerOf(long hash);
}
