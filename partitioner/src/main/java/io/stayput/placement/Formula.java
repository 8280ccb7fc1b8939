package io.stayput.placement;

/** The hashes that Kafka clients take modulo the partition count. */
enum Formula {
  /** The Java client's: MurmurHash2 without its sign bit. */
  MURMUR2 {
    @Override
    long hash(byte[] key, int offset, int length) {
      return Murmur2.hash(key, offset, length) & Integer.MAX_VALUE;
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

  /** Returns the number to take modulo the count, from 0 to 2^32 - 1. */
  abstract long hash(byte[] key, int offset, int length);
}
