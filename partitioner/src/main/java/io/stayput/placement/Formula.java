package io.stayput.placement;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The hashes that Kafka clients take modulo the partition count. */
enum Formula {
  /** The Java client's: MurmurHash2 without its sign bit. */
  MURMUR2 {
    @Override
    long hash(byte[] key, int offset, int length) {
      int hash = 0x9747b28c ^ length;
      int words = length >> 2;
      for (int i = 0; i < words; i++) {
        int word = (int) LITTLE_ENDIAN_INT.get(key, offset + (i << 2)) * MURMUR_MULTIPLIER;
        hash = hash * MURMUR_MULTIPLIER ^ (word ^ word >>> 24) * MURMUR_MULTIPLIER;
      }
      if ((length & 3) != 0) {
        int tail = 0;
        for (int i = length - 1; i >= words << 2; i--) {
          tail = tail << 8 | (key[offset + i] & 0xff);
        }
        hash = (hash ^ tail) * MURMUR_MULTIPLIER;
      }
      hash = (hash ^ hash >>> 13) * MURMUR_MULTIPLIER;
      return (hash ^ hash >>> 15) & Integer.MAX_VALUE;
    }
  },

  /** librdkafka's: CRC-32, unsigned. */
  CRC32 {
    @Override
    long hash(byte[] key, int offset, int length) {
      var checksum = new java.util.zip.CRC32();
      checksum.update(key, offset, length);
      return checksum.getValue();
    }
  },

  /** Sarama's: the magnitude of 32-bit FNV-1a read as a signed number. */
  FNV1A {
    @Override
    long hash(byte[] key, int offset, int length) {
      int hash = 0x811c9dc5;
      for (int i = offset; i < offset + length; i++) {
        hash = (hash ^ (key[i] & 0xff)) * 0x01000193;
      }
      return Math.abs((long) hash);
    }
  };

  private static final int MURMUR_MULTIPLIER = 0x5bd1e995;
  private static final VarHandle LITTLE_ENDIAN_INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  /** Returns the number to take modulo the count, from 0 to 2^32 - 1. */
  abstract long hash(byte[] key, int offset, int length);
}
