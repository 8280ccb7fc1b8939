package io.stayput.placement;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.VarHandle;

/** MurmurHash2 with Kafka's seed. Kafka's own cannot hash part of an array. */
final class Murmur2 {
  private static final int SEED = 0x9747b28c;
  private static final int MULTIPLIER = 0x5bd1e995;
  private static final VarHandle INT = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final VarHandle LONG = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private Murmur2() {}

  static int hash(byte[] key, int offset, int length) {
    int hash = SEED ^ length;
    if (length < 8) {
      return finish(absorbRest(hash, bytes(key, offset, length), length));
    }
    int end = offset + length;
    int at = offset;
    for (int blocks = length >> 4; blocks != 0; blocks--, at += 16) {
      hash = absorbTwo(absorbTwo(hash, (long) LONG.get(key, at)), (long) LONG.get(key, at + 8));
    }
    if ((length & 8) != 0) {
      hash = absorbTwo(hash, (long) LONG.get(key, at));
    }
    int rest = length & 7;
    if (rest != 0) {
      hash = absorbRest(hash, (long) LONG.get(key, end - 8) >>> (64 - 8 * rest), rest);
    }
    return finish(hash);
  }

  private static long bytes(byte[] key, int offset, int length) {
    if (length >= 4) {
      long low = Integer.toUnsignedLong((int) INT.get(key, offset));
      long high = Integer.toUnsignedLong((int) INT.get(key, offset + length - 4));
      return low | high << (8 * (length - 4));
    }
    long bytes = 0;
    for (int i = 0; i < length; i++) {
      bytes |= (key[offset + i] & 0xffL) << (8 * i);
    }
    return bytes;
  }

  /** Takes the last 0 to 7 bytes, with masks where branches would fail on keys of mixed length. */
  private static int absorbRest(int hash, long bytes, int count) {
    int hasWord = -(count >> 2);
    int withWord = hash ^ ((hash ^ absorb(hash, (int) bytes)) & hasWord);
    int hasTail = -(count & 3) >> 31;
    int tail = (int) (bytes >>> (hasWord & 32));
    return (withWord ^ tail) * (1 + ((MULTIPLIER - 1) & hasTail));
  }

  private static int absorbTwo(int hash, long words) {
    return absorb(absorb(hash, (int) words), (int) (words >>> 32));
  }

  private static int absorb(int hash, int word) {
    int mixed = word * MULTIPLIER;
    return hash * MULTIPLIER ^ (mixed ^ mixed >>> 24) * MULTIPLIER;
  }

  private static int finish(int hash) {
    int mixed = (hash ^ hash >>> 13) * MULTIPLIER;
    return mixed ^ mixed >>> 15;
  }
}
