package io.stayput.resize.store;

import java.nio.ByteBuffer;

/**
 * When the windows of one store end, as far as its changelog shows. Not thread-safe.
 *
 * <p>A session's key has its end. A time window's has only its start, but all starts are multiples
 * of the advance, and the window is longer than any record is from its start.
 */
public final class WindowEnds {
  private final long horizon;
  private long lastSessionEnd = Long.MIN_VALUE;
  private long advance;
  private long furthestRecord;

  /** Only ends up to {@code horizon} will be asked about. */
  public WindowEnds(long horizon) {
    this.horizon = horizon;
  }

  /** Notes a record that is no tombstone, read both as a session and as a time window. */
  public void add(byte[] key, long timestamp) {
    ByteBuffer bytes = ByteBuffer.wrap(key);
    if (key.length >= 2 * Long.BYTES) {
      long end = bytes.getLong(key.length - 2 * Long.BYTES);
      lastSessionEnd = end < horizon ? Math.max(lastSessionEnd, end) : lastSessionEnd;
    }
    if (key.length >= Long.BYTES + Integer.BYTES) {
      long start = Math.max(0, bytes.getLong(key.length - Long.BYTES - Integer.BYTES));
      advance = greatestCommonDivisor(start, advance);
      furthestRecord = Math.max(furthestRecord, timestamp - start);
    }
  }

  /** Whether a window may be closed at the horizon but still open at the earlier {@code time}. */
  public boolean mayCloseAfter(long time, boolean sessions) {
    if (sessions || time >= horizon || advance == 0) {
      return sessions && lastSessionEnd >= time;
    }
    long nextMultiple = (Math.floorDiv(time, advance) + 1) * advance;
    // Tumbling windows end on a multiple. Hopping ones may end short of it, but not before a
    // record.
    long shortfall = furthestRecord < advance ? 0 : advance - 1 - furthestRecord % advance;
    return nextMultiple - shortfall <= horizon;
  }

  private static long greatestCommonDivisor(long a, long b) {
    return b == 0 ? a : greatestCommonDivisor(b, a % b);
  }
}
