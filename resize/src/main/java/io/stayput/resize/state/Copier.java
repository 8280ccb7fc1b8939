package io.stayput.resize.state;

import io.stayput.resize.cluster.Workers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.LongStream;

/** Sends a store's uncopied entries to their new owners, with a thread to each partition. */
/*
 * Cells are gathered in rounds, and sorted by target. One thread then writes all that a round has
 * for a target, in order. That fills batches however many partitions there are, and keeps few
 * compressors open. A round is small enough for its cells to be still in memory when they are sent.
 */
final class Copier {
  private static final int ROUND_CELLS = 1 << 20;
  private static final long ROUND_BYTES = 256L << 20;

  private final StoreState store;
  private final List<Ledger> sources;
  private final Departures departures;
  private final StoreMover.Out out;

  /** A source's partition above a position in its spool, for each cell. */
  private final Map<Ledger, LongStream.Builder> round = new HashMap<>();

  private boolean skipsHeld;
  private int cells;
  private long bytes;

  private record Version(long time, Ledger source, long position) {}

  Copier(StoreState store, Departures departures, StoreMover.Out out) {
    this.store = store;
    this.sources = store.ledgers();
    this.departures = departures;
    this.out = out;
  }

  /** Copies each key's latest record, unless its target is below {@code firstTarget} or has it. */
  void copyLatest(int firstTarget) {
    skipsHeld = true;
    for (Ledger source : sources) {
      departures.forEach(
          source,
          Spool.LATEST | Spool.UNCOPIED,
          (position, target) -> {
            if (target >= firstTarget) {
              add(source, position, target);
            }
          });
    }
    sendRound();
  }

  /**
   * A restore drops versions that are far behind the newest it has seen, so all sources are merged
   * by time. A late version keeps its place behind the newer ones of its partition: the log also
   * has those that the store rejected as too late, and a restore must reject them again.
   */
  void copyVersions() {
    Queue<Version> heads =
        new PriorityQueue<>(
            Comparator.comparingLong(Version::time)
                .thenComparingInt(head -> head.source().partition()));
    sources.forEach(source -> queueNext(source, Spool.NOWHERE, heads));
    while (!heads.isEmpty()) {
      Version head = heads.remove();
      int target = departures.target(head.source(), head.position());
      if (target != head.source().partition() && target != Departures.STRAY) {
        add(head.source(), head.position(), target);
      }
      queueNext(head.source(), head.position(), heads);
    }
    sendRound();
  }

  private static void queueNext(Ledger source, long after, Queue<Version> heads) {
    long position = source.spool().next(after, Spool.UNCOPIED);
    if (position != Spool.NOWHERE) {
      heads.add(new Version(source.spool().highestTimestamp(position), source, position));
    }
  }

  private void add(Ledger source, long position, int target) {
    round
        .computeIfAbsent(store.ledger(target), owner -> LongStream.builder())
        .add(((long) source.partition() << Spool.POSITION_BITS) | position);
    bytes += source.spool().bytes(position);
    if (++cells == ROUND_CELLS || bytes >= ROUND_BYTES) {
      sendRound();
    }
  }

  private void sendRound() {
    Workers.forEach(round.entrySet(), share -> send(share.getValue().build(), share.getKey()));
    round.clear();
    cells = 0;
    bytes = 0;
  }

  private void send(LongStream share, Ledger target) {
    Parcel parcel = new Parcel(out);
    share.forEachOrdered(
        cell -> {
          Spool spool = sources.get((int) (cell >>> Spool.POSITION_BITS)).spool();
          long position = cell & ((1L << Spool.POSITION_BITS) - 1);
          Entry entry = spool.get(position);
          if (!skipsHeld || !target.holds(entry)) {
            parcel.add(entry.toRecord(store.topic(), target.partition()));
          }
          spool.clear(position, Spool.UNCOPIED);
        });
    parcel.send();
  }
}
