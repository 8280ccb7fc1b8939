package io.stayput.resize.state;

import io.stayput.resize.Movement;
import io.stayput.resize.Refusal;
import io.stayput.resize.StoreMove;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Workers;
import io.stayput.resize.cluster.WriteLimits;
import io.stayput.resize.store.KeyReading;
import io.stayput.resize.store.StoreKind;
import io.stayput.resize.store.Subscriptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Moves one store's entries under one reading. Each step writes only what the ledgers show to be
 * missing, so it can be repeated after a crash. Catch up with the changelog between steps.
 */
public final class StoreMover {
  /** Takes records for one partition at a time. Threads call it for different partitions. */
  public interface Out extends Consumer<List<ProducerRecord<byte[], byte[]>>> {}

  private final StoreState store;
  private final Reading reading;
  private final int index;
  private final boolean versioned;
  private final Departures departures;

  public StoreMover(StoreState store, Reading reading) {
    this.store = store;
    this.reading = reading;
    this.index = store.spec().readings().indexOf(reading);
    this.versioned =
        store.spec().mayBeVersioned()
            && (reading.kind() == StoreKind.KEY_VALUE || reading.kind() == StoreKind.VERSIONED);
    this.departures = new Departures(store, reading, versioned);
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
    long keys = 0;
    long records = 0;
    long bytes = 0;
    for (Census census : departures.count()) {
      Ledger source = census.source();
      Map<Integer, Long> owners = new TreeMap<>(census.keysByTarget());
      owners.put(source.partition(), source.ownedBefore(index).entries() - census.keys());
      owners.values().removeIf(count -> count == 0);
      owners.forEach((to, count) -> flows.add(new StoreMove.Flow(source.partition(), to, count)));
      keys += census.keys();
      records += census.records();
      bytes += census.bytes();
    }
    Movement movement = new Movement(before().entries(), keys, records, bytes);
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
    List<Ledger> ledgers = store.ledgers();
    if (primary != null) {
      Workers.forEach(ledgers, ledger -> refuseUnexplainedSubscriptions(ledger.spool(), primary));
    }
    if (versioned && !store.spec().keepsTimestamps() && measure().movement().movedRecords() > 0) {
      throw new Refusal(
          "%s looks like a versioned store's changelog (it has min.compaction.lag.ms), and has"
              + " message.timestamp.type=LogAppendTime, so every version that moves would get the"
              + " time of its copy. Set it to CreateTime. If the store is not versioned, add --store"
              + " %1$s=key-value.",
          store.topic());
    }
    boolean join = mayIgnoreTombstones();
    Workers.forEach(
        versioned || join ? ledgers : List.<Ledger>of(),
        source ->
            departures.forEach(
                source,
                Spool.LATEST,
                (position, target) -> {
                  if (target >= ledgers.size() || ledgers.get(target).isEmpty()) {
                    return;
                  }
                  if (versioned) {
                    throw new Refusal(
                        "%s looks like a versioned store's changelog (it has min.compaction.lag.ms), and"
                            + " versions can only move into empty partitions, which %d is not. Grow under a"
                            + " consistent layout, such as --to-layout 'slots adopt=murmur2:COUNT'. If the"
                            + " store is not versioned, add --store %s=key-value.",
                        store.topic(), target, store.topic());
                  }
                  if (source.spool().hasValue(position)
                      && ledgers.get(target).knows(source.spool().key(position))) {
                    throw new Refusal(
                        "%s is a join store whose entries would return to partition %d, which they left"
                            + " in an earlier resize. An in-memory join store would then hold them twice."
                            + " If the store is persistent, as it is by default, add --store %s=window."
                            + " Otherwise wait until the changelog's retention has dropped them.",
                        store.topic(), target, store.topic());
                  }
                }));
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

  /**
   * Refuses if the broker would reject a write that is compressed with {@code codec}.
   *
   * @param ageing how much older timestamps may be by then, up to half of what the broker allows
   */
  public void refuseIfRejected(WriteLimits limits, String codec, Duration ageing) {
    Admission admission = new Admission(store.spec(), limits, codec, versioned, ageing);
    Workers.forEach(departures.count(), census -> admission.check(census, departures));
  }

  /** Refuses unless there is working memory to read these movers' copies back. */
  public static void refuseIfOutOfRoom(List<StoreMover> movers) {
    long keys =
        movers.stream()
            .flatMap(mover -> mover.departures.count().stream())
            .mapToLong(Census::keys)
            .sum();
    // A table is at least two fifths full.
    movers.stream()
        .findAny()
        .ifPresent(mover -> mover.store.scratch().require(keys * KeyTable.SLOT_BYTES * 5 / 2));
  }

  /** Whether copies can be made early, because a later record or a tombstone can undo them. */
  public boolean canCopyEarly() {
    return !versioned && reading.kind() != StoreKind.GRACE_BUFFER && !mayIgnoreTombstones();
  }

  /** In memory, a store that keeps duplicates restores every record that it is given. */
  private boolean mayIgnoreTombstones() {
    return reading.kind() == StoreKind.WINDOW
        && !store.spec().declared()
        && departures.count().stream().anyMatch(Census::numbered);
  }

  /** Copies leaving entries to their owners, if those are at or above {@code firstTarget}. */
  public void copy(int firstTarget, Out out) {
    Copier copier = new Copier(store, departures, out);
    if (versioned) {
      copier.copyVersions();
    } else {
      copier.copyLatest(firstTarget);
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
        ? Optional.of(
            Entry.tombstone(key, System.currentTimeMillis()).toRecord(store.topic(), partition))
        : Optional.empty();
  }

  /** Tombstones the entries that have left, and rewrites those that stay but name a partition. */
  public void tombstone(Out out) {
    Workers.forEach(store.ledgers(), source -> tombstone(source, new Parcel(out)));
  }

  private void tombstone(Ledger source, Parcel parcel) {
    Spool spool = source.spool();
    int partition = source.partition();
    // Only a version's time has a meaning, and a broker may refuse one that lies in the future.
    long time =
        Math.min(
            source.highestTimestamp(), versioned ? Long.MAX_VALUE : System.currentTimeMillis());
    spool.forEach(
        Spool.LATEST,
        position -> {
          int target = departures.target(source, position);
          if (target == partition) {
            if (departures.needsRewrite(source, position)) {
              parcel.add(spool.get(position).toRecord(store.topic(), partition));
            }
          } else if (target != Departures.STRAY
              && (spool.hasValue(position)
                  // A late delete leaves a versioned key's newer value alive.
                  || (versioned && spool.timestamp(position) < spool.highestTimestamp(position)))) {
            parcel.add(
                Entry.tombstone(spool.key(position), time).toRecord(store.topic(), partition));
          }
        });
    parcel.send();
  }

  /**
   * Whether every live entry is in its new owner's partition, and nothing else is. A copy keeps its
   * timestamp, so one that is older than {@code retention} may be gone before it is read back.
   */
  public boolean isCopied(Duration retention) {
    long horizon = System.currentTimeMillis() - retention.toMillis();
    Digest[] found = {after()};
    for (Ledger source : store.lostRecords() ? store.ledgers() : List.<Ledger>of()) {
      Spool spool = source.spool();
      departures.forEach(
          source,
          Spool.LATEST,
          (position, target) -> {
            Ledger owner = store.ledger(target);
            if (owner.lostRecords()
                && spool.hasValue(position)
                && spool.timestamp(position) < horizon
                && !owner.isLive(spool.key(position))) {
              found[0] = found[0].plus(source.digest(spool.key(position)));
            }
          });
    }
    return found[0].equals(before());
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
}
