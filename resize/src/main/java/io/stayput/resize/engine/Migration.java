package io.stayput.resize.engine;

import static java.util.Objects.requireNonNull;

import io.stayput.resize.Movement;
import io.stayput.resize.Refusal;
import io.stayput.resize.StoreMove;
import io.stayput.resize.cluster.LogReader;
import io.stayput.resize.cluster.TopicSettings;
import io.stayput.resize.state.StoreMover;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * Moves the state of stores that nothing else is writing. Every copy is read back and checked
 * before the first tombstone, since a tombstone lets compaction drop the original. The digest
 * recorded at that moment is what any later run checks against.
 */
final class Migration {
  private final Session session;
  private final Stores stores;
  private final Run run;
  private final boolean acceptInexact;

  Migration(Session session, Stores stores, Run run, boolean acceptInexact) {
    this.session = session;
    this.stores = stores;
    this.run = run;
    this.acceptInexact = acceptInexact;
  }

  /**
   * Copies, tombstones and verifies.
   *
   * @param interrupted whether an earlier run may have left copies
   */
  List<StoreMove> complete(boolean interrupted) {
    if (stores.isEmpty()) {
      return List.of();
    }
    stores.catchUp("Reading the latest changes", run);
    recordReadings(true);
    List<StoreMover> uncopied =
        stores.settled().stream().filter(mover -> copied(mover) == null).toList();
    if (!acceptInexact) {
      uncopied.forEach(StoreMover::refuseIfBuffering);
    }
    if (interrupted) {
      undoCopies(uncopied, 0, false);
      stores.catchUp("Reading the tombstones back", run);
    }
    Map<String, StoreMove> moves = new TreeMap<>();
    uncopied.forEach(mover -> moves.put(mover.store().topic(), mover.measure()));
    write(
        "Copying moved keys",
        Movement.total(List.copyOf(moves.values())).movedRecords(),
        out -> uncopied.forEach(mover -> mover.copy(0, out)));
    stores.catchUp("Reading the copies back", run);
    // Retention may have taken originals since they were copied.
    List<StoreMover> overtaken =
        uncopied.stream().filter(mover -> mover.store().lostRecords() && !isCopied(mover)).toList();
    if (!overtaken.isEmpty()) {
      undoCopies(overtaken, 0, false);
      stores.catchUp("Reading the tombstones back", run);
    }
    recordCopied(uncopied, moves);

    long leaving = stores.settled().stream().mapToLong(StoreMover::unsettled).sum();
    write(
        "Tombstoning moved keys",
        leaving,
        out -> stores.settled().forEach(mover -> mover.tombstone(out)));
    run.enter(Phase.VERIFY);
    run.step("Verifying", 0);
    stores.catchUp("Reading the tombstones back", run);
    stores.settled().forEach(mover -> verify(mover, !uncopied.contains(mover)));
    return run.journal().moves().stream()
        .filter(
            move ->
                stores.settled().stream()
                    .anyMatch(mover -> mover.store().topic().equals(move.topic())))
        .map(move -> moves.getOrDefault(move.topic(), move))
        .toList();
  }

  /**
   * Copies what has changed into the unused partitions, while the app goes on writing the others.
   */
  void copyEarly(int firstUnused) {
    stores.catchUp("Reading the latest changes", run);
    recordReadings(false);
    List<StoreMover> movers = stores.settled().stream().filter(StoreMover::canCopyEarly).toList();
    write("Copying moved keys", 0, out -> movers.forEach(mover -> mover.copy(firstUnused, out)));
  }

  private void recordReadings(boolean all) {
    Map<String, Journal.StoreNote> notes = stores.settle(all);
    if (!notes.isEmpty()) {
      run.record(run.journal().noting(notes), List.of(), Map.of());
    }
  }

  /**
   * Tombstones earlier runs' copies in partitions from {@code firstPartition} on: all of them, or
   * those whose original is gone. An at-least-once app restores aborted records, so they count.
   */
  void undoCopies(List<StoreMover> movers, int firstPartition, boolean all) {
    List<LogReader.Range> ranges = new ArrayList<>();
    for (StoreMover mover : movers) {
      session
          .topics()
          .endOffsets(List.of(mover.store().topic()))
          .forEach(
              (partition, end) -> {
                if (partition.partition() >= firstPartition) {
                  ranges.add(
                      new LogReader.Range(
                          partition,
                          0,
                          end,
                          record -> mover.undo(record, all).ifPresent(run.writer()::send)));
                }
              });
    }
    run.step(
        "Looking for an earlier run's copies",
        ranges.stream().mapToLong(LogReader.Range::end).sum());
    try (LogReader reader =
        new LogReader(
            session.connection(),
            IsolationLevel.READ_UNCOMMITTED,
            session.throttle(),
            session.timeout())) {
      reader.read(ranges, run);
    }
    run.writer().commit();
  }

  private void write(String step, long total, Consumer<StoreMover.Out> source) {
    run.step(step, total);
    source.accept(
        records -> {
          run.writer().send(records);
          run.advance(records.size());
        });
    run.writer().commit();
  }

  private void recordCopied(List<StoreMover> movers, Map<String, StoreMove> moves) {
    Map<String, Journal.StoreNote> notes = new TreeMap<>();
    for (StoreMover mover : movers) {
      String topic = mover.store().topic();
      if (!isCopied(mover)) {
        throw new Refusal(
            "The copies in %s do not match their originals (%,d entries against %,d), so %s."
                + " No original was touched. Stop that, and run the same command again.",
            topic,
            mover.after().entries(),
            mover.before().entries(),
            mover.store().lostRecords()
                ? "retention.bytes, or someone who deletes records, removes them before their time"
                : "something else writes or deletes there");
      }
      Movement movement = requireNonNull(moves.get(topic)).movement();
      notes.put(
          topic,
          stores.note(
              mover, new Journal.Copied(mover.after(), movement, stores.firstStartOffsets(topic))));
    }
    run.record(run.journal().noting(notes).in(Phase.TOMBSTONE), List.of(), Map.of());
  }

  private boolean isCopied(StoreMover mover) {
    return mover.isCopied(stores.settings(mover.store().topic()).retention());
  }

  /**
   * Retention shows only if it overtook this run's reading, or took what an earlier run counted.
   */
  private void verify(StoreMover mover, boolean copiedEarlier) {
    String topic = mover.store().topic();
    Journal.Copied copied = requireNonNull(copied(mover));
    boolean equal = mover.after().equals(copied.digest());
    if (!equal
        && (copiedEarlier || mover.store().lostRecords())
        && startOffsets(topic) != copied.startOffsets()) {
      run.step(
          "Retention has removed entries from "
              + topic
              + " meanwhile, so only their owners are checked",
          0);
      equal = true;
    }
    if ((!equal || mover.unsettled() > 0) && !acceptInexact) {
      throw new Refusal(
          "Verification failed for %s: %s. Something else wrote to it during the resize. The app is"
              + " not released. Repair those entries and run the same command again, or add"
              + " --accept-inexact to finish with them as they are.",
          topic,
          equal
              ? String.format(
                  Locale.ROOT,
                  "%,d entries lie in a partition that does not own them",
                  mover.unsettled())
              : String.format(
                  Locale.ROOT,
                  "its %,d live entries differ from the %,d before",
                  mover.after().entries(),
                  copied.digest().entries()));
    }
  }

  private long startOffsets(String topic) {
    return startOffsets(session, topic, stores.settings(topic));
  }

  static long startOffsets(Session session, String topic, TopicSettings settings) {
    return settings.expires()
        ? session.topics().startOffsets(List.of(topic)).values().stream()
            .mapToLong(Long::longValue)
            .sum()
        : 0;
  }

  private Journal.@Nullable Copied copied(StoreMover mover) {
    return requireNonNull(run.journal().stores().get(mover.store().topic())).copied();
  }
}
