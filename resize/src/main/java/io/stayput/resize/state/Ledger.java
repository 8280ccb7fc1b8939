package io.stayput.resize.state;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import io.stayput.placement.UnreadableKeyException;
import io.stayput.resize.store.KeyReading;
import io.stayput.resize.store.Subscriptions;
import io.stayput.resize.store.SuppressBuffers;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** What one changelog partition holds, kept up to date by following its log. Not thread-safe. */
/*
 * The log is read once. Every key gets a 32-byte slot with the hash of its entry and its marks:
 * for each reading, whether this partition owns the key before and after the resize. Only entries
 * that may move, or that need a rewrite, are kept whole, in the spool. Keys with equal marks are
 * summed together, so the digest of "all that `from` puts here" costs nothing to ask for.
 */
final class Ledger {
  /** The hash of a key without a live entry. */
  static final long ABSENT = 0;

  private static final Hasher128 HASHER = Hashing.xxh3_128();
  private static final int TO_SHIFT = StoreSpec.MAX_READINGS;
  private static final int READINGS = (1 << TO_SHIFT) - 1;
  private static final int KNOWN = 1 << (2 * TO_SHIFT);
  private static final int STALE = KNOWN << 1;
  private static final int POSITION_SHIFT = Long.SIZE - Spool.POSITION_BITS;
  private static final int FLAGS = (1 << POSITION_SHIFT) - 1;

  private final StoreSpec spec;
  private final int partition;
  private final Scratch scratch;
  private final byte[][] misfits;
  private final Undecodable undecodable;
  private KeyTable keys;
  private Spool spool;
  private Tally tally = new Tally();
  private long changes;
  private boolean lostRecords;
  private byte @Nullable [] lastKey;
  private long nextOffset;
  private long highestTimestamp;

  Ledger(StoreSpec spec, int partition, Scratch scratch, Undecodable undecodable) {
    this.undecodable = undecodable;
    this.spec = spec;
    this.partition = partition;
    this.scratch = scratch;
    this.keys = new KeyTable(scratch);
    this.spool = new Spool(scratch, spec.mayBeVersioned());
    this.misfits = new byte[spec.readings().size()][];
  }

  /** Forgets every record, and gives their memory back. */
  void clear() {
    keys.release();
    spool.release();
    keys = new KeyTable(scratch);
    spool = new Spool(scratch, spec.mayBeVersioned());
    tally = new Tally();
    lastKey = null;
    changes++;
  }

  /**
   * Retention has overtaken the reader. What was read is gone from the log, and a record that was
   * missed may have replaced any of it.
   */
  void overtaken() {
    clear();
    lostRecords = true;
  }

  boolean lostRecords() {
    return lostRecords;
  }

  /** Rises with every change. */
  long changes() {
    return changes;
  }

  /** How much working memory it holds. */
  long bytes() {
    return keys.bytes() + spool.capacity();
  }

  void apply(List<ConsumerRecord<byte[], byte[]>> records) {
    changes += records.size();
    HashValue128[] fingerprints = new HashValue128[records.size()];
    for (int i = 0; i < fingerprints.length; i++) {
      byte[] key = records.get(i).key();
      fingerprints[i] = HASHER.hashBytesTo128Bits(key == null ? new byte[0] : key);
    }
    keys.prefetch(fingerprints);
    for (int i = 0; i < fingerprints.length; i++) {
      apply(records.get(i), fingerprints[i]);
    }
  }

  private void apply(ConsumerRecord<byte[], byte[]> record, HashValue128 fingerprint) {
    byte[] key = record.key();
    if (key == null) {
      return;
    }
    lastKey = key;
    byte[] value = record.value();
    Route primary = spec.primary();
    boolean stale = false;
    if (value != null && primary != null && !Subscriptions.answersOwner(key, value, primary.to())) {
      stale = true;
      value = Subscriptions.rewrite(key, value, primary.from(), primary.to());
    }
    Entry entry = new Entry(key, value, record.timestamp(), record.headers().toArray());
    highestTimestamp = Math.max(highestTimestamp, record.timestamp());

    long slot = keys.claim(fingerprint);
    long marks = keys.marks(slot);
    int oldFlags = marks == 0 ? classify(key) : (int) marks & FLAGS;
    int flags = stale ? oldFlags | STALE : oldFlags & ~STALE;
    long hash = hash(fingerprint, entry);
    tally.replace(oldFlags, keys.hash(slot), flags, hash);

    long position = marks >>> POSITION_SHIFT;
    boolean mayLeave = (flags & ~(flags >>> TO_SHIFT) & READINGS) != 0;
    if (mayLeave || (flags & STALE) != 0 || position != Spool.NOWHERE) {
      position = spool.put(position, entry, highestTimestamp);
    }
    keys.set(slot, hash, (position << POSITION_SHIFT) | flags);
  }

  private int classify(byte[] key) {
    int flags = KNOWN;
    for (int index = 0; index < misfits.length; index++) {
      flags |= classify(key, index);
      if ((flags & (1 << index)) == 0) {
        misfits[index] = key;
      }
    }
    return flags;
  }

  /** A key that either layout cannot decode does not fit. A registry's outage is not caught. */
  private int classify(byte[] key, int index) {
    if (undecodable.isGivenUp(index)) {
      return 0;
    }
    Reading reading = spec.readings().get(index);
    try {
      int from = reading.from(key, partition);
      boolean ownedAfter = from != KeyReading.UNREADABLE && reading.to(key, partition) == partition;
      return (from == partition ? 1 << index : 0) | (ownedAfter ? 1 << (TO_SHIFT + index) : 0);
    } catch (UnreadableKeyException e) {
      undecodable.add(index, e);
      return 0;
    }
  }

  private long hash(HashValue128 fingerprint, Entry entry) {
    byte[] value = entry.value();
    if (value == null) {
      return ABSENT;
    }
    // A copy must hash as its original does, whichever partition it names.
    value = SuppressBuffers.relocate(value, entry.headers(), 0);
    long timestamp = spec.keepsTimestamps() ? Math.max(entry.timestamp(), 0) : 0;
    long hash =
        HASHER.hashLongLongLongToLong(
            fingerprint.getLeastSignificantBits(), HASHER.hashBytesToLong(value), timestamp);
    for (Header header : entry.headers()) {
      long content = header.value() == null ? 0 : HASHER.hashBytesToLong(header.value());
      hash = HASHER.hashLongLongLongToLong(hash, HASHER.hashCharsToLong(header.key()), content);
    }
    return hash == ABSENT ? 1 : hash;
  }

  /** Whether the entry is what this partition holds for its key, rewrites aside. */
  boolean holds(Entry entry) {
    HashValue128 fingerprint = HASHER.hashBytesTo128Bits(entry.key());
    long held = keys.hash(keys.find(fingerprint));
    return held == ABSENT ? entry.value() == null : held == hash(fingerprint, entry);
  }

  /** The digest of a live key's entry. */
  Digest digest(byte[] key) {
    return new Digest(1, keys.hash(slot(key)));
  }

  boolean isLive(byte[] key) {
    return keys.hash(slot(key)) != ABSENT;
  }

  /** Whether the log has a record of the key, live or not. */
  boolean knows(byte[] key) {
    return keys.marks(slot(key)) != 0;
  }

  /** Whether the log has the key's entry as it was before its rewrite. */
  boolean isStale(byte[] key) {
    return (keys.marks(slot(key)) & STALE) != 0;
  }

  private long slot(byte[] key) {
    return keys.find(HASHER.hashBytesTo128Bits(key));
  }

  Digest all() {
    return tally.digest(0);
  }

  Digest ownedBefore(int reading) {
    return tally.digest(1 << reading);
  }

  Digest ownedAfter(int reading) {
    return tally.digest(1 << (TO_SHIFT + reading));
  }

  long staleEntries() {
    return tally.digest(STALE).entries();
  }

  /** A live key that the reading does not put here before the resize, if one is at hand. */
  Optional<byte[]> misfit(int reading) {
    return Optional.ofNullable(misfits[reading]).filter(this::isLive);
  }

  Optional<byte[]> anyKey() {
    return Optional.ofNullable(lastKey);
  }

  boolean isEmpty() {
    return keys.size() == 0;
  }

  Spool spool() {
    return spool;
  }

  int partition() {
    return partition;
  }

  long highestTimestamp() {
    return highestTimestamp;
  }

  long nextOffset() {
    return nextOffset;
  }

  void readUpTo(long offset) {
    nextOffset = offset;
  }
}
