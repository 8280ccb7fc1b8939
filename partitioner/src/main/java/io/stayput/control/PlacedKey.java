package io.stayput.control;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Has the partitioner place this thread's next record by other bytes than its key's. */
public final class PlacedKey {
  private static final ThreadLocal<byte[]> KEY = new ThreadLocal<>();

  private PlacedKey() {}

  public static @Nullable Object during(byte[] key, Supplier<@Nullable Object> send) {
    KEY.set(key);
    try {
      return send.get();
    } finally {
      KEY.set(null);
    }
  }

  /** The bytes given to {@link #during}, or else {@code key}. */
  public static byte @Nullable [] or(byte @Nullable [] key) {
    byte[] placed = KEY.get();
    return placed == null ? key : placed;
  }
}
