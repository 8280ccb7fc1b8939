package io.stayput.resize.store;

import io.stayput.placement.Placement;
import java.nio.ByteBuffer;

/**
 * The entries of a foreign-key join's subscription store. Each lies in its foreign key's partition,
 * and its value ends with the partition of its primary key, where the join sends its answers.
 */
/*
 * Key:   length(4), foreign key, primary key
 * Value: no hash(1 bit) version(7 bits), instruction(1), hash(16) unless there is none, primary key,
 *        and from version 1 (Kafka 3.4) its partition(4)
 */
public final class Subscriptions {
  private static final int VERSION_BITS = 0x7f;
  private static final int UNKNOWN = -1;

  private Subscriptions() {}

  /**
   * Whether the join's answers for this entry reach the primary key's owner under {@code primary}.
   */
  public static boolean answersOwner(byte[] key, byte[] value, Placement primary) {
    return switch (version(key, value)) {
      // It names no partition, so the app's producer places the answers.
      case 0 -> true;
      case 1 -> ByteBuffer.wrap(value).getInt(value.length - Integer.BYTES) == owner(key, primary);
      default -> false;
    };
  }

  /**
   * Returns the value as it must be under {@code to}. One that {@code from} does not explain comes
   * back unchanged: its primary key is placed in some other way, or its format is unknown.
   */
  public static byte[] rewrite(byte[] key, byte[] value, Placement from, Placement to) {
    return version(key, value) == 1 && answersOwner(key, value, from)
        ? ByteBuffer.wrap(value.clone())
            .putInt(value.length - Integer.BYTES, owner(key, to))
            .array()
        : value;
  }

  static boolean isKey(byte[] key) {
    return key.length >= Integer.BYTES
        && foreignKeyLength(key) >= 0
        && foreignKeyLength(key) <= key.length - Integer.BYTES;
  }

  static int foreignKeyLength(byte[] key) {
    return ByteBuffer.wrap(key).getInt();
  }

  private static int version(byte[] key, byte[] value) {
    if (!isKey(key) || value.length == 0) {
      return UNKNOWN;
    }
    int version = value[0] & VERSION_BITS;
    int hash = value[0] < 0 ? 0 : 2 * Long.BYTES;
    int primaryKey = key.length - primaryKeyOffset(key);
    return value.length == 2 + hash + primaryKey + (version == 0 ? 0 : Integer.BYTES)
        ? version
        : UNKNOWN;
  }

  private static int owner(byte[] key, Placement primary) {
    int start = primaryKeyOffset(key);
    return primary.partition(key, start, key.length - start);
  }

  private static int primaryKeyOffset(byte[] key) {
    return Integer.BYTES + foreignKeyLength(key);
  }
}
