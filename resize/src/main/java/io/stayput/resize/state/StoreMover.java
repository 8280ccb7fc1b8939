package io.stayput.resize.state;

import io.stayput.resize.Movement;
import io.stayput.resize.Refusal;
import io.stayput.resize.StoreMove;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.store.KeyReading;
import io.stayput.resize.store.StoreKind;
import io.stayput.resize.store.Subscriptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Moves one store's entries under one reading. Each step writes only what the ledgers show to be
 * missing, so it can be repeated after a crash. Catch up with the changelog between steps.
 */
public final class StoreMover {
  private final StoreState store;
  private final Reading reading;
  private final int index;
  private final boolean versioned;

  public StoreMover(StoreState store, Reading reading) {
    this.store = store;
    this.reading = reading;
    this.index = store.spec().readings().indexOf(reading);
    this.versioned =
        store.spec().mayBeVersioned()
            && (reading.kind() == StoreKind.KEY_VALUE || reading.kind() == StoreKind.VERSIONED);
  }

  public StoreState store() {
    return store;
  }

  public Reading reading() {
    return reading;
  }

  public KeyReading kind() {
    return versioned ? StoreKind.VERSIONED : reading.kind();
  }

  /** What would move, as of the last catch-up. */
  public StoreMove measure() {
    List<StoreMove.Flow> flows = new ArrayList<>();
    long[] totals = new long[3];
    for (Ledger source : store.ledgers()) {
      Map<Integer, Long> leaving = new TreeMap<>();
      forEachLeaving(
          source,
          versioned ? 0 : Spool.LATEST,
          (position, entry, target) -> {
            if (entry.value() != null && source.spool().has(position, Spool.LATEST)) {
              totals[0]++;
              leaving.merge(target, 1L, Long::sum);
            }
            if (entry.value() != null || versioned) {
              totals[1]++;
              totals[2] += entry.bytes();
            }
          });
      long left = leaving.values().stream().mapToLong(Long::longValue).sum();
      leaving.put(source.partition(), source.ownedBefore(index).entries() - left);
      leaving.values().removeIf(keys -> keys == 0);
      leaving.forEach((to, keys) -> flows.add(new StoreMove.Flow(source.partition(), to, keys)));
    }
    Movement movement = new Movement(before().entries(), totals[0], totals[1], totals[2]);
    return new StoreMove(store.topic(), kind().text(), movement, flows);
  }

  /** Refuses a grace buffer that holds records. */
  public void refuseIfBuffering() {
    if (reading.kind() == StoreKind.GRACE_BUFFER && store.digest().entries() > 0) {
      throw new Refusal(
          "%s is a stream-table join's grace buffer and holds %,d records, which Kafka does not emit"
              + " after a restore. A task's newest record never leaves it, so run the app on its local"
              + " state with withGracePeriod(Duration.ZERO) until every partition has had another"
              + " record. Resize, and then set the grace period back.",
          store.topic(), store.digest().entries());
    }
  }

  /** Refuses moves that would not be restored exactly. Call it before anything is copied. */
  public void refuseIfInexact() {
    Route primary = store.spec().primary();
    if (primary != null) {
      store.ledgers().forEach(ledger -> refuseUnexplainedSubscriptions(ledger.spool(), primary));
    }
    boolean join = mayIgnoreTombstones();
    for (Ledger source : versioned || join ? store.ledgers() : List.<Ledger>of()) {
      forEachLeaving(
          source,
          Spool.LATEST,
          (position, entry, target) -> {
            if (versioned && !store.ledger(target).isEmpty()) {
              throw new Refusal(
                  "%s looks like a versioned store's changelog (it has min.compaction.lag.ms), and"
                      + " versions can only move into empty partitions, which %d is not. Grow under a"
                      + " consistent layout, such as --to-layout 'slots adopt=murmur2:COUNT'. If the"
                      + " store is not versioned, add --store %s=key-value.",
                  store.topic(), target, store.topic());
            }
            if (join && entry.value() != null && store.ledger(target).knows(entry.key())) {
              throw new Refusal(
                  "%s is a join store whose entries would return to partition %d, which they left"
                      + " in an earlier resize. An in-memory join store would then hold them twice."
                      + " If the store is persistent, as it is by default, add --store %s=window."
                      + " Otherwise wait until the changelog's retention has dropped them.",
                  store.topic(), target, store.topic());
            }
          });
    }
  }

  private void refuseUnexplainedSubscriptions(Spool spool, Route primary) {
    spool.forEach(
        Spool.LATEST,
        position -> {
          Entry entry = spool.get(position);
          if (entry.value() != null
              && !Subscriptions.answersOwner(entry.key(), entry.value(), primary.to())) {
            throw new Refusal(
                "%s is a foreign-key join's store, and the entry %s does not send its answers to"
                    + " where the layout puts its primary key. Check --layout. If it is right, the"
                    + " primary keys are windowed or have a partitioner of their own, or the format"
                    + " is newer than this Stayput, and the join must be rebuilt instead.",
                store.topic(), Names.key(entry.key()));
          }
        });
  }

  /** Refuses if the broker would reject a copy for being older than {@code accepted}. */
  public void refuseOlderThan(Duration accepted) {
    long horizon = System.currentTimeMillis() - accepted.toMillis();
    for (Ledger source : horizon > 0 ? store.ledgers() : List.<Ledger>of()) {
      forEachLeaving(
          source,
          versioned ? 0 : Spool.LATEST,
          (position, entry, target) -> {
            if (entry.timestamp() < horizon && (versioned || entry.value() != null)) {
              throw new Refusal(
                  "%s would reject the copy of %s, which keeps its timestamp of %s. Raise the topic's"
                      + " message.timestamp.before.max.ms for the resize.",
                  store.topic(), Names.key(entry.key()), Instant.ofEpochMilli(entry.timestamp()));
            }
          });
    }
  }

  /** Whether copies can be made early, because a later record or a tombstone can undo them. */
  public boolean canCopyEarly() {
    return !versioned && reading.kind() != StoreKind.GRACE_BUFFER && !mayIgnoreTombstones();
  }

  /** In memory, a store that keeps duplicates restores every record that it is given. */
  private boolean mayIgnoreTombstones() {
    AtomicBoolean numbered = new AtomicBoolean();
    if (reading.kind() == StoreKind.WINDOW && !store.spec().declared()) {
      for (Ledger source : store.ledgers()) {
        forEachLeaving(
            source,
            Spool.LATEST,
            (position, entry, target) ->
                numbered.compareAndSet(false, StoreKind.isNumbered(entry.key())));
      }
    }
    return numbered.get();
  }

  /** Copies leaving entries to their owners, if those are at or above {@code firstTarget}. */
  public void copy(int firstTarget, Consumer<ProducerRecord<byte[], byte[]>> out) {
    if (versioned) {
      copyVersions(out);
      return;
    }
    for (Ledger source : store.ledgers()) {
      forEachLeaving(
          source,
          Spool.LATEST | Spool.UNCOPIED,
          (position, entry, target) -> {
            if (target >= firstTarget) {
              if (!store.ledger(target).holds(entry)) {
                out.accept(entry.toRecord(store.topic(), target));
              }
              source.spool().clear(position, Spool.UNCOPIED);
            }
          });
    }
  }

  /**
   * A restore drops versions that are far behind the newest it has seen, so all sources are merged
   * by time. A late version keeps its place behind the newer ones of its partition: the log also
   * has those that the store rejected as too late, and a restore must reject them again.
   */
  private void copyVersions(Consumer<ProducerRecord<byte[], byte[]>> out) {
    record Version(long time, Spool spool, long position, int target) {}
    List<Version> versions = new ArrayList<>();
    for (Ledger source : store.ledgers()) {
      Spool spool = source.spool();
      forEachLeaving(
          source,
          Spool.UNCOPIED,
          (position, entry, target) ->
              versions.add(new Version(spool.highestTimestamp(position), spool, position, target)));
    }
    versions.sort(Comparator.comparingLong(Version::time));
    for (Version version : versions) {
      out.accept(version.spool().get(version.position()).toRecord(store.topic(), version.target()));
      version.spool().clear(version.position(), Spool.UNCOPIED);
    }
  }

  /**
   * Returns the tombstone for a copy that an earlier run left in {@code partition}, if its original
   * is gone or {@code all} copies are to go.
   */
  public Optional<ProducerRecord<byte[], byte[]>> undo(
      ConsumerRecord<byte[], byte[]> record, boolean all) {
    byte[] key = record.key();
    int partition = record.partition();
    if (versioned || key == null || record.value() == null) {
      return Optional.empty();
    }
    int source = reading.from(key, partition);
    boolean isCopy = source != partition && reading.to(key, partition) == partition;
    return isCopy && (all || !store.isLive(source, key))
        ? Optional.of(Entry.tombstone(key, record.timestamp()).toRecord(store.topic(), partition))
        : Optional.empty();
  }

  /** Tombstones the entries that have left, and rewrites those that stay but name a partition. */
  public void tombstone(Consumer<ProducerRecord<byte[], byte[]>> out) {
    for (Ledger source : store.ledgers()) {
      Spool spool = source.spool();
      int partition = source.partition();
      spool.forEach(
          Spool.LATEST,
          position -> {
            Entry entry = spool.get(position);
            byte[] key = entry.key();
            if (reading.to(key, partition) == partition) {
              if (store.spec().primary() != null && source.isStale(key)) {
                out.accept(entry.toRecord(store.topic(), partition));
              }
            } else if (reading.from(key, partition) == partition
                && (entry.value() != null
                    // A late delete leaves a versioned key's newer value alive.
                    || (versioned && entry.timestamp() < spool.highestTimestamp(position)))) {
              out.accept(
                  Entry.tombstone(key, source.highestTimestamp())
                      .toRecord(store.topic(), partition));
            }
          });
    }
  }

  /** The live entries that lie where they belong before the resize. */
  public Digest before() {
    return store.digest(ledger -> ledger.ownedBefore(index));
  }

  /** The live entries that lie where they belong after it. */
  public Digest after() {
    return store.digest(ledger -> ledger.ownedAfter(index));
  }

  /** How many live entries still lie outside their owners' partitions or lack their rewrite. */
  public long unsettled() {
    long stale = store.ledgers().stream().mapToLong(Ledger::staleEntries).sum();
    return store.digest().entries() - after().entries() + stale;
  }

  private void forEachLeaving(Ledger source, int status, Visitor visitor) {
    int partition = source.partition();
    source
        .spool()
        .forEach(
            status,
            position -> {
              Entry entry = source.spool().get(position);
              int target = reading.to(entry.key(), partition);
              if (target != partition && reading.from(entry.key(), partition) == partition) {
                visitor.visit(position, entry, target);
              }
            });
  }

  private interface Visitor {
    void visit(long position, Entry entry, int target);
  }
}
