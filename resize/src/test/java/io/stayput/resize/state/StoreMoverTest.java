package io.stayput.resize.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.Movement;
import io.stayput.resize.store.StoreKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class StoreMoverTest {
  private static final int PARTITIONS = 7;
  private static final List<String> LAYOUTS = List.of("murmur2", "jump", "slots");

  @Property(tries = 100, seed = "4")
  void anyResizeEndsExactThroughCrashesAndCompaction(@ForAll long seed, @ForAll boolean inFile) {
    Random random = new Random(seed);
    Route route = new Route(placement(random), placement(random));
    Logs logs = filled(random, route.from());
    List<Entry> original =
        IntStream.range(0, PARTITIONS).mapToObj(logs::live).flatMap(List::stream).toList();
    List<Entry> moving =
        original.stream()
            .filter(
                entry -> route.from().partition(entry.key()) != route.to().partition(entry.key()))
            .toList();
    try (Scratch scratch = new Scratch(inFile ? 20_000 : 1 << 30)) {
      StoreMover first = mover(logs, route, false, scratch);
      Digest before = first.before();
      assertThat(first.measure().movement())
          .isEqualTo(
              new Movement(
                  original.size(),
                  moving.size(),
                  moving.size(),
                  moving.stream().mapToLong(Entry::bytes).sum()));

      crashWhile(out -> first.copy(0, out), logs, random);
      StoreMover second = mover(logs, route, false, scratch);
      second.copy(0, logs::appendAll);
      logs.feed(second.store());
      assertThat(second.after()).isEqualTo(second.before()).isEqualTo(before);
      assertThat(second.unsettled()).isEqualTo(moving.size());

      crashWhile(second::tombstone, logs, random);
      StoreMover third = mover(logs, route, false, scratch);
      third.tombstone(logs::appendAll);
      logs.feed(third.store());
      assertThat(third.after()).isEqualTo(before);
      assertThat(third.unsettled()).isZero();
    }
    for (int partition = 0; partition < PARTITIONS; partition++) {
      int owner = partition;
      assertThat(logs.live(owner).stream().map(Logs::text))
          .containsExactlyInAnyOrderElementsOf(
              original.stream()
                  .filter(entry -> route.to().partition(entry.key()) == owner)
                  .map(Logs::text)
                  .toList());
    }
  }

  @Property(tries = 30, seed = "5")
  void aVersionedStoreMovesEveryVersionInItsKeysOrder(@ForAll long seed, @ForAll boolean inFile) {
    Layout jump = Layout.parse("jump");
    Route route = new Route(jump.placement(3), jump.placement(PARTITIONS));
    Logs logs = filled(new Random(seed), route.from());
    try (Scratch scratch = new Scratch(inFile ? 0 : 1 << 30)) {
      StoreMover mover = mover(logs, route, true, scratch);
      mover.refuseIfInexact();
      mover.copy(0, logs::appendAll);
    }
    for (int number = 0; number < 100; number++) {
      byte[] key = key(number);
      assertThat(history(logs, route.to(), key)).isEqualTo(history(logs, route.from(), key));
    }
  }

  /** More than one round of copying, from sources whose times interleave. */
  @Test
  void eachTargetGetsAMillionVersionsInTheOrderOfTheirTimes() {
    Layout jump = Layout.parse("jump");
    Route route = new Route(jump.placement(2), jump.placement(PARTITIONS));
    List<byte[]> moving =
        IntStream.range(0, 100)
            .mapToObj(StoreMoverTest::key)
            .filter(key -> route.to().partition(key) >= 2)
            .toList();
    Logs logs = new Logs(PARTITIONS);
    int versions = 1_100_000;
    for (int time = 0; time < versions; time++) {
      byte[] key = moving.get(time % moving.size());
      logs.append(route.from().partition(key), new Entry(key, key, time, Entry.NO_HEADERS));
    }
    long[] last = new long[PARTITIONS];
    LongAdder inOrder = new LongAdder();
    try (Scratch scratch = new Scratch()) {
      mover(logs, route, true, scratch)
          .copy(
              0,
              records ->
                  records.forEach(
                      record -> {
                        inOrder.add(record.timestamp() >= last[record.partition()] ? 1 : 0);
                        last[record.partition()] = record.timestamp() + 1;
                      }));
    }
    assertThat(inOrder.sum()).isEqualTo(versions);
  }

  @Test
  void versionsDoNotMoveIntoAPartitionInUse() {
    Layout modulo = Layout.parse("murmur2");
    Route route = new Route(modulo.placement(3), modulo.placement(5));
    try (Scratch scratch = new Scratch()) {
      StoreMover mover = mover(filled(new Random(6), route.from()), route, true, scratch);
      assertThatThrownBy(mover::refuseIfInexact)
          .hasMessageContaining("only move into empty partitions");
    }
  }

  /** Applies some first part of a step's writes, and compacts some partitions. */
  private static void crashWhile(Consumer<StoreMover.Out> step, Logs logs, Random random) {
    List<ProducerRecord<byte[], byte[]>> writes = Collections.synchronizedList(new ArrayList<>());
    step.accept(writes::addAll);
    writes.subList(0, random.nextInt(writes.size() + 1)).forEach(logs::append);
    IntStream.range(0, PARTITIONS).filter(p -> random.nextBoolean()).forEach(logs::compact);
  }

  private static List<String> history(Logs logs, Placement placement, byte[] key) {
    return logs.records(placement.partition(key)).stream()
        .filter(entry -> Arrays.equals(entry.key(), key))
        .map(Logs::text)
        .toList();
  }

  private static Placement placement(Random random) {
    return Layout.parse(LAYOUTS.get(random.nextInt(LAYOUTS.size())))
        .placement(1 + random.nextInt(PARTITIONS));
  }

  private static byte[] key(int number) {
    return ("key-" + number).getBytes(UTF_8);
  }

  private static Logs filled(Random random, Placement placement) {
    Logs logs = new Logs(PARTITIONS);
    for (int i = 0; i < 300; i++) {
      byte[] key = key(random.nextInt(100));
      logs.append(placement.partition(key), Logs.entry(random, key));
    }
    return logs;
  }

  private static StoreMover mover(Logs logs, Route route, boolean versioned, Scratch scratch) {
    Reading reading = new Reading(StoreKind.KEY_VALUE, route);
    StoreState store =
        new StoreState(
            new StoreSpec("store", List.of(reading), false, versioned, null, true), scratch);
    logs.feed(store);
    return new StoreMover(store, reading);
  }
}
