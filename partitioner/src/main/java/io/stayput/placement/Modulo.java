package io.stayput.placement;

/** A formula's hash modulo the partition count. Growth moves most keys. */
final class Modulo extends HashedPlacement {
  private final Formula formula;
  private final long reciprocal;

  Modulo(Formula formula, int partitions) {
    super(partitions);
    this.formula = formula;
    this.reciprocal = Long.divideUnsigned(-1L, partitions) + 1;
  }

  @Override
  int place(byte[] key, int offset, int length) {
    return ownerOf(hash(key, offset, length));
  }

  @Override
  long hash(byte[] key, int offset, int length) {
    return formula.hash(key, offset, length);
  }

  /** The remainder without a division (Lemire, Kaser and Kurz, 2019); exact for 32-bit hashes. */
  @Override
  int ownerOf(long hash) {
    long fraction = reciprocal * hash;
    // Java 11 has only the signed high product; the second term makes it unsigned.
    return (int) (Math.multiplyHigh(fraction, partitions()) + (fraction >> 63 & partitions()));
  }
}
