package io.stayput;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/** Chooses partitions for one topic's records without a key. Thread-safe. */
final class KeylessTurns {
  /*
   * Kafka turns its sticky batching off for a custom partitioner, so this stands in for it. The
   * partitions take turns. A turn ends after two batches, where Kafka's own ends at the latest, or
   * after Batching.turnNanos, so that a slow producer spreads too. Each round visits every partition
   * with a leader once, in a fresh random order: shares differ by one turn at most, and neither
   * other producers nor a pattern in the record sizes can fall in step with it.
   */

  private static final int BATCHES_PER_TURN = 2;

  private final Batching batching;
  private final int[] inUse;
  private final LongSupplier nanoClock;

  private int[] candidates = {};
  private int[] order = {};
  private int turn;
  private long turnStartNanos;
  private int turnRecords;
  private int batchesLeft;
  private long room;
  private boolean repeatExpected;
  private boolean lastWasRepeat;

  /** {@code inUse} is in ascending order. */
  KeylessTurns(Batching batching, int[] inUse, LongSupplier nanoClock) {
    this.batching = batching;
    this.inUse = inUse;
    this.nanoClock = nanoClock;
  }

  /** Limits the turns to these partitions, which have a leader, unless none of them is in use. */
  synchronized void setLed(int[] led) {
    int[] usable =
        Arrays.stream(led).filter(each -> Arrays.binarySearch(inUse, each) >= 0).sorted().toArray();
    if (usable.length == 0) {
      usable = inUse;
    }
    if (!Arrays.equals(usable, candidates)) {
      candidates = usable;
      order = usable.clone();
      turn = -1;
      repeatExpected = false;
    }
  }

  /** Returns the partition for the next record. */
  synchronized int next(int valueBytes) {
    lastWasRepeat = repeatExpected;
    repeatExpected = false;
    if (!lastWasRepeat) {
      long bytes = Batching.recordBytes(valueBytes);
      if (bytes > room) {
        batchesLeft--;
        room = batching.capacity();
      }
      if (turn < 0 || batchesLeft <= 0 || isOverdue()) {
        startTurn();
      }
      room -= bytes;
      turnRecords++;
    }
    return order[turn];
  }

  /**
   * Notes that the record just placed in {@code partition} will be offered again, and must not
   * count twice. The notice may be for a keyed record, so never two in a row are believed: turns
   * still end.
   */
  synchronized void expectRepeat(int partition) {
    if (turn >= 0 && order[turn] == partition && !lastWasRepeat) {
      repeatExpected = true;
    }
  }

  /** The clock costs more than all the rest, so it is read after 1, 2, 4, 8... records. */
  private boolean isOverdue() {
    return Integer.bitCount(turnRecords) == 1
        && nanoClock.getAsLong() - turnStartNanos > batching.turnNanos();
  }

  private void startTurn() {
    turn = (turn + 1) % order.length;
    // One step of a Fisher-Yates shuffle.
    int drawn = ThreadLocalRandom.current().nextInt(turn, order.length);
    int partition = order[drawn];
    order[drawn] = order[turn];
    order[turn] = partition;

    turnStartNanos = nanoClock.getAsLong();
    turnRecords = 0;
    batchesLeft = BATCHES_PER_TURN;
    room = batching.capacity();
  }
}
