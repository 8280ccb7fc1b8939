package io.stayput.resize.state;

import com.dynatrace.hash4j.hashing.HashValue128;
import java.nio.ByteBuffer;

/**
 * A hash table from a key's 128-bit fingerprint to two longs: the hash of its entry, and its marks.
 * A slot is in use once its marks are not 0. Nothing is ever removed.
 */
final class KeyTable {
  static final int MAX_KEYS = 50_000_000;

  private static final int SLOT_BYTES = 4 * Long.BYTES;
  private static final int LOW = 8;
  private static final int HASH = 16;
  private static final int MARKS = 24;
  private static final int MAX_SLOTS = Integer.MAX_VALUE / SLOT_BYTES;

  private final Scratch scratch;
  private ByteBuffer slots;
  private int capacity = 64;
  private int size;

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
  private long prefetched;

  KeyTable(Scratch scratch) {
    this.scratch = scratch;
    this.slots = scratch.allocate(capacity * SLOT_BYTES);
  }

  /**
   * Brings the keys' slots into the processor's cache. These reads do not depend on each other, so
   * they wait for memory together, where look-ups would wait one after another.
   */
  void prefetch(HashValue128[] keys) {
    long sum = 0;
    for (HashValue128 key : keys) {
      int slot = home(key.getMostSignificantBits());
      sum += slots.getLong(slot * SLOT_BYTES) + marks(Math.min(slot + 1, capacity - 1));
    }
    prefetched = sum;
  }

  /** The key's slot, or the free one where it would go. */
  int find(HashValue128 key) {
    return find(key.getMostSignificantBits(), key.getLeastSignificantBits());
  }

  /** The key's slot. If it is new, the caller must set its marks before the next call. */
  int claim(HashValue128 key) {
    int slot = find(key);
    if (marks(slot) != 0) {
      return slot;
    }
    if (++size > capacity / 5 * 4) {
      grow();
      slot = find(key);
    }
    slots.putLong(slot * SLOT_BYTES, key.getMostSignificantBits());
    slots.putLong(slot * SLOT_BYTES + LOW, key.getLeastSignificantBits());
    return slot;
  }

  int size() {
    return size;
  }

  int capacity() {
    return capacity;
  }

  long hash(int slot) {
    return slots.getLong(slot * SLOT_BYTES + HASH);
  }

  long marks(int slot) {
    return slots.getLong(slot * SLOT_BYTES + MARKS);
  }

  void set(int slot, long hash, long marks) {
    slots.putLong(slot * SLOT_BYTES + HASH, hash);
    slots.putLong(slot * SLOT_BYTES + MARKS, marks);
  }

  /** Multiplying keeps keys in the order of their top bits, so growing writes front to back. */
  private int home(long high) {
    return (int) (((high >>> 32) * capacity) >>> 32);
  }

  private int find(long high, long low) {
    int slot = home(high);
    while (marks(slot) != 0
        && (slots.getLong(slot * SLOT_BYTES) != high
            || slots.getLong(slot * SLOT_BYTES + LOW) != low)) {
      slot = slot + 1 == capacity ? 0 : slot + 1;
    }
    return slot;
  }

  private void grow() {
    ByteBuffer old = slots;
    capacity = Math.min(capacity * 2, MAX_SLOTS);
    slots = scratch.allocate(capacity * SLOT_BYTES);
    for (int at = 0; at < old.capacity(); at += SLOT_BYTES) {
      if (old.getLong(at + MARKS) != 0) {
        int slot = find(old.getLong(at), old.getLong(at + LOW));
        slots.putLong(slot * SLOT_BYTES, old.getLong(at));
        slots.putLong(slot * SLOT_BYTES + LOW, old.getLong(at + LOW));
        set(slot, old.getLong(at + HASH), old.getLong(at + MARKS));
      }
    }
    scratch.release(old);
  }
}
