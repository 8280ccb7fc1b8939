package io.stayput.resize.state;

import com.dynatrace.hash4j.hashing.HashValue128;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A hash table from a key's 128-bit fingerprint to two longs: the hash of its entry, and its marks.
 * A slot is in use once its marks are not 0. Nothing is ever removed.
 */
final class KeyTable {
  static final int SLOT_BYTES = 4 * Long.BYTES;

  private static final int LOW = 8;
  private static final int HASH = 16;
  private static final int MARKS = 24;

  /** A buffer cannot exceed 2 GB, and pages of one size can be reused by any table or spool. */
  private static final int PAGE_BITS = Integer.numberOfTrailingZeros(Spool.MAX_CHUNK / SLOT_BYTES);

  private final Scratch scratch;
  private ByteBuffer[] pages;
  private int bits = 6;
  private long size;

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
  private long prefetched;

  KeyTable(Scratch scratch) {
    this.scratch = scratch;
    this.pages = allocate();
  }

  /**
   * Brings the keys' slots into the processor's cache. These reads do not depend on each other, so
   * they wait for memory together, where look-ups would wait one after another.
   */
  void prefetch(HashValue128[] keys) {
    long sum = 0;
    for (HashValue128 key : keys) {
      long slot = home(key.getMostSignificantBits());
      sum += get(slot, 0) + marks(next(slot));
    }
    prefetched = sum;
  }

  /** The key's slot, or the free one where it would go. */
  long find(HashValue128 key) {
    return find(key.getMostSignificantBits(), key.getLeastSignificantBits());
  }

  /** The key's slot. If it is new, the caller must set its marks before the next call. */
  long claim(HashValue128 key) {
    long slot = find(key);
    if (marks(slot) != 0) {
      return slot;
    }
    if (++size > (1L << bits) / 5 * 4) {
      grow();
      slot = find(key);
    }
    put(slot, 0, key.getMostSignificantBits());
    put(slot, LOW, key.getLeastSignificantBits());
    return slot;
  }

  long size() {
    return size;
  }

  long bytes() {
    return (long) SLOT_BYTES << bits;
  }

  long hash(long slot) {
    return get(slot, HASH);
  }

  long marks(long slot) {
    return get(slot, MARKS);
  }

  void set(long slot, long hash, long marks) {
    put(slot, HASH, hash);
    put(slot, MARKS, marks);
  }

  /** Gives the memory back. The table must not be used again. */
  void release() {
    Arrays.stream(pages).forEach(scratch::release);
  }

  private long get(long slot, int field) {
    return pages[(int) (slot >>> PAGE_BITS)].getLong(offset(slot) + field);
  }

  private void put(long slot, int field, long value) {
    pages[(int) (slot >>> PAGE_BITS)].putLong(offset(slot) + field, value);
  }

  private static int offset(long slot) {
    return ((int) slot & ((1 << PAGE_BITS) - 1)) * SLOT_BYTES;
  }

  /** Keys lie in the order of their top bits, so growing writes front to back. */
  private long home(long high) {
    return high >>> (Long.SIZE - bits);
  }

  private long next(long slot) {
    return (slot + 1) & ((1L << bits) - 1);
  }

  private long find(long high, long low) {
    long slot = home(high);
    while (marks(slot) != 0 && (get(slot, 0) != high || get(slot, LOW) != low)) {
      slot = next(slot);
    }
    return slot;
  }

  private ByteBuffer[] allocate() {
    ByteBuffer[] fresh = new ByteBuffer[1 << Math.max(bits - PAGE_BITS, 0)];
    Arrays.setAll(fresh, page -> scratch.allocate(SLOT_BYTES << Math.min(bits, PAGE_BITS)));
    return fresh;
  }

  private void grow() {
    ByteBuffer[] oldPages = pages;
    bits++;
    pages = allocate();
    for (ByteBuffer old : oldPages) {
      for (int at = 0; at < old.capacity(); at += SLOT_BYTES) {
        if (old.getLong(at + MARKS) != 0) {
          long slot = find(old.getLong(at), old.getLong(at + LOW));
          put(slot, 0, old.getLong(at));
          put(slot, LOW, old.getLong(at + LOW));
          set(slot, old.getLong(at + HASH), old.getLong(at + MARKS));
        }
      }
      scratch.release(old);
    }
  }
}
