package io.stayput.placement;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/** Places a key by its XXH3-64 hash, as all of Stayput's own algorithms do. */
abstract class Xxh3Placement extends HashedPlacement {
  static final Hasher64 XXH3 = Hashing.xxh3_64();

  Xxh3Placement(int partitions) {
    super(partitions);
  }

  @Override
  final int place(byte[] key, int offset, int length) {
    return ownerOf(XXH3.hashBytesToLong(key, offset, length));
  }

  @Override
  final long hash(byte[] key, int offset, int length) {
    return XXH3.hashBytesToLong(key, offset, length);
  }
}
