package io.stayput.placement;

import java.util.Arrays;

/** A serialized key and its traffic, in any unit: records, bytes or processing time. */
public final class KeyLoad {
  final byte[] key;
  final long load;
  private final long hash;

  /** The length of {@link #keyText}. Like the hash, it is worked out while the key is in cache. */
  final int textLength;

  /** The load may not be negative. */
  public KeyLoad(byte[] key, long load) {
    if (load < 0) {
      throw Syntax.refusal("Key '%s' has load %s. Give 0 or more.", Pins.encode(key), load);
    }
    this.key = key.clone();
    this.load = load;
    this.hash = Xxh3Placement.XXH3.hashBytesToLong(key);
    this.textLength = Pins.encodedLength(key);
  }

  int slot() {
    return Slots.slotOf(hash);
  }

  /** An order that seldom needs the bytes. It is 0 for equal keys alone. */
  int compareKeys(KeyLoad other) {
    return hash == other.hash ? Arrays.compare(key, other.key) : Long.compare(hash, other.hash);
  }

  public byte[] key() {
    return key.clone();
  }

  public long load() {
    return load;
  }

  /** Returns the key as {@code pin=} writes it. */
  public String keyText() {
    return Pins.encode(key);
  }
}
