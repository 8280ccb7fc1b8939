package io.stayput.placement;

import java.util.Objects;

/**
 * A {@link Layout} at one partition count: a pure function from serialized key to partition.
 *
 * <p>Placements are immutable and thread-safe, and a look-up by raw bytes neither copies nor
 * allocates. Making one may build a table, so keep it for as long as the count holds.
 */
public abstract class Placement {
  private final int partitions;

  Placement(int partitions) {
    this.partitions = partitions;
  }

  /** Returns the partition that owns {@code key}. An empty key is placed like any other. */
  public final int partition(byte[] key) {
    return place(key, 0, key.length);
  }

  /**
   * Returns the partition that owns the key in {@code length} bytes of {@code key} from {@code
   * offset}.
   *
   * @throws IndexOutOfBoundsException if that range is not inside the array
   */
  public final int partition(byte[] key, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, key.length);
    return place(key, offset, length);
  }

  /**
   * Returns how many partitions are in use, so every answer is below it. Under {@code partitions=N}
   * that is N, whatever the topic has.
   */
  public final int partitions() {
    return partitions;
  }

  abstract int place(byte[] key, int offset, int length);
}
