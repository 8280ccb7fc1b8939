package io.stayput.resize.state;

import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Workers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** One store, as the ledgers of its changelog's partitions. */
public final class StoreState {
  private final StoreSpec spec;
  private final Scratch scratch;
  private final Undecodable undecodable;
  private final List<Ledger> ledgers = new ArrayList<>();

  public StoreState(StoreSpec spec, Scratch scratch) {
    this.spec = spec;
    this.scratch = scratch;
    this.undecodable = new Undecodable(spec.readings().size());
  }

  public StoreSpec spec() {
    return spec;
  }

  public String topic() {
    return spec.topic();
  }

  Ledger ledger(int partition) {
    while (ledgers.size() <= partition) {
      ledgers.add(new Ledger(spec, ledgers.size(), scratch, undecodable));
    }
    return ledgers.get(partition);
  }

  /** Gives the working memory back, and is empty afterwards. */
  public void release() {
    ledgers.forEach(Ledger::clear);
  }

  /** Whether retention removed records before they were read. */
  public boolean lostRecords() {
    return ledgers.stream().anyMatch(Ledger::lostRecords);
  }

  Scratch scratch() {
    return scratch;
  }

  List<Ledger> ledgers() {
    return List.copyOf(ledgers);
  }

  /** All live entries, wherever they lie. */
  public Digest digest() {
    return digest(Ledger::all);
  }

  Digest digest(Function<Ledger, Digest> part) {
    return ledgers.stream().map(part).reduce(Digest.EMPTY, Digest::plus);
  }

  /** How many live entries are not where the reading puts them before the resize. */
  public long misplaced(Reading reading) {
    int index = spec.readings().indexOf(reading);
    return digest().entries() - digest(ledger -> ledger.ownedBefore(index)).entries();
  }

  /** The reading that explains the most entries. */
  public Reading closest() {
    return fitting().stream()
        .findFirst()
        .orElseGet(
            () -> Collections.min(spec.readings(), Comparator.comparingLong(this::misplaced)));
  }

  /** Why {@code key=} could not read a key under the closest reading, if that happened. */
  public Optional<String> undecodable() {
    return undecodable.cause(spec.readings().indexOf(closest()));
  }

  /** Says how far the closest reading is from explaining the data. */
  public String misfit() {
    Reading reading = closest();
    String example = "";
    for (Ledger ledger : ledgers) {
      byte[] key = ledger.misfit(spec.readings().indexOf(reading)).orElse(null);
      if (key != null) {
        example = ", such as " + Names.key(key) + " in partition " + ledger.partition();
      }
    }
    return String.format(
        Locale.ROOT,
        "read as %s, %,d of its %,d entries are in a partition that does not own them%s%s",
        reading.kind().text(),
        misplaced(reading),
        digest().entries(),
        example,
        undecodable().map(cause -> " (" + cause + ")").orElse(""));
  }

  /** The readings under which every live entry lies in its owner's partition. */
  public List<Reading> fitting() {
    List<Reading> fitting =
        spec.readings().stream()
            .filter(reading -> !undecodable.isGivenUp(spec.readings().indexOf(reading)))
            .filter(reading -> misplaced(reading) == 0)
            .toList();
    byte[] key =
        ledgers.stream().flatMap(ledger -> ledger.anyKey().stream()).findFirst().orElse(null);
    if (key == null || fitting.size() < 2) {
      return fitting;
    }
    List<Reading> exact =
        fitting.stream().filter(reading -> !reading.leavesExtraBytes(key)).toList();
    return exact.isEmpty() ? fitting : exact;
  }

  /** Whether the readings send each live entry to the same partition. */
  public boolean agree(List<Reading> readings) {
    AtomicBoolean agree = new AtomicBoolean(true);
    Workers.forEach(
        readings.size() < 2 ? List.of() : ledgers,
        ledger -> {
          Spool spool = ledger.spool();
          spool.forEach(
              Spool.LATEST,
              position -> {
                byte[] key = spool.key(position);
                int owner = readings.get(0).to(key, ledger.partition());
                if (spool.hasValue(position)
                    && readings.stream().anyMatch(r -> r.to(key, ledger.partition()) != owner)) {
                  agree.set(false);
                }
              });
        });
    return agree.get();
  }

  /** Whether the entry under this key, in this partition, is live. */
  boolean isLive(int partition, byte[] key) {
    return ledger(partition).isLive(key);
  }
}
