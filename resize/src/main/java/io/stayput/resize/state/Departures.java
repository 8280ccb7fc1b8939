package io.stayput.resize.state;

import io.stayput.resize.cluster.Workers;
import io.stayput.resize.store.StoreKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Where a store's spooled entries go under one reading. Placing a key may mean decoding it, so each
 * is placed once and its cell keeps the answer. Threads may work on different partitions.
 */
final class Departures {
  /** The target of an entry that its partition owns neither before nor after the resize. */
  static final int STRAY = -1;

  /** A note holds the target plus one, and below that the reading's number, from 1. */
  private static final int READING_BITS = 4;

  private final StoreState store;
  private final Reading reading;
  private final int number;
  private final boolean versioned;
  private final Map<Ledger, Census> counted = new ConcurrentHashMap<>();

  interface Visitor {
    void visit(long position, int target);
  }

  Departures(StoreState store, Reading reading, boolean versioned) {
    this.store = store;
    this.reading = reading;
    this.number = store.spec().readings().indexOf(reading) + 1;
    this.versioned = versioned;
  }

  /** The partition that owns the cell's key after the resize, or {@link #STRAY}. */
  int target(Ledger source, long position) {
    Spool spool = source.spool();
    int note = spool.note(position);
    if ((note & ((1 << READING_BITS) - 1)) == number) {
      return (note >>> READING_BITS) - 1;
    }
    byte[] key = spool.key(position);
    int partition = source.partition();
    int target = reading.to(key, partition);
    if (target != partition && reading.from(key, partition) != partition) {
      target = STRAY;
    }
    spool.note(position, ((target + 1) << READING_BITS) | number);
    return target;
  }

  /** Whether an entry that stays names a partition that is about to change. */
  boolean needsRewrite(Ledger source, long position) {
    return store.spec().primary() != null && source.isStale(source.spool().key(position));
  }

  /** Visits the cells that have all of {@code status} and leave their partition. */
  void forEach(Ledger source, int status, Visitor visitor) {
    source
        .spool()
        .forEach(
            status,
            position -> {
              int target = target(source, position);
              if (target != source.partition() && target != STRAY) {
                visitor.visit(position, target);
              }
            });
  }

  /** Visits the cells that are written again whole: those that are copied, and those rewritten. */
  void forEachWritten(Ledger source, Visitor visitor) {
    Spool spool = source.spool();
    spool.forEach(
        versioned ? 0 : Spool.LATEST,
        position -> {
          int target = target(source, position);
          if (target == source.partition()
              ? needsRewrite(source, position)
              : target != STRAY && (versioned || spool.hasValue(position))) {
            visitor.visit(position, target);
          }
        });
  }

  /** Each partition's census, in order. Only those that have changed are counted again. */
  List<Census> count() {
    List<Ledger> ledgers = store.ledgers();
    Workers.forEach(
        ledgers.stream().filter(this::hasChanged).toList(),
        source -> {
          Counter counter = new Counter(source);
          forEachWritten(source, counter);
          counted.put(source, counter.census());
        });
    return ledgers.stream().map(counted::get).map(Objects::requireNonNull).toList();
  }

  private boolean hasChanged(Ledger source) {
    Census last = counted.get(source);
    return last == null || last.changes() != source.changes();
  }

  private final class Counter implements Visitor {
    private final Ledger source;
    private final Map<Integer, Long> keysByTarget = new HashMap<>();
    private long keys;
    private long records;
    private long bytes;
    private boolean numbered;
    private long oldest = Long.MAX_VALUE;
    private long newest = Long.MIN_VALUE;
    private int largest;
    private int mostHeaders;

    Counter(Ledger source) {
      this.source = source;
    }

    @Override
    public void visit(long position, int target) {
      Spool spool = source.spool();
      int size = spool.bytes(position);
      oldest = Math.min(oldest, spool.timestamp(position));
      newest = Math.max(newest, spool.timestamp(position));
      largest = Math.max(largest, size);
      mostHeaders = Math.max(mostHeaders, spool.headers(position));
      if (target == source.partition()) {
        return;
      }
      records++;
      bytes += size;
      if (spool.hasValue(position) && spool.has(position, Spool.LATEST)) {
        keys++;
        keysByTarget.merge(target, 1L, Long::sum);
      }
      numbered =
          numbered
              || (reading.kind() == StoreKind.WINDOW && StoreKind.isNumbered(spool.key(position)));
    }

    Census census() {
      return new Census(
          source,
          source.changes(),
          keysByTarget,
          keys,
          records,
          bytes,
          numbered,
          oldest,
          newest,
          largest,
          mostHeaders);
    }
  }
}
