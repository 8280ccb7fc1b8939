package io.stayput.resize.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.placement.Layout;
import io.stayput.resize.store.StoreKind;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private static final Route ROUTE =
      new Route(Layout.parse("murmur2").placement(3), Layout.parse("murmur2").placement(5));
  private static final StoreSpec SPEC =
      new StoreSpec(
          "store",
          Stream.of(StoreKind.values()).map(kind -> new Reading(kind, ROUTE)).toList(),
          false,
          false,
          null,
          true);

  @Property(tries = 40, seed = "3")
  void digestsDependOnTheLiveEntriesAlone(@ForAll long seed, @ForAll boolean inFile) {
    Random random = new Random(seed);
    Logs logs = new Logs(1);
    for (int i = 0; i < 1_000; i++) {
      // Short keys of small bytes can be read in many ways, which spreads them over the tally.
      Random keys = new Random(random.nextInt(400));
      byte[] key = new byte[keys.nextInt(24)];
      IntStream.range(0, key.length).forEach(at -> key[at] = (byte) keys.nextInt(3));
      logs.append(0, Logs.entry(random, key));
    }
    try (Scratch scratch = new Scratch(inFile ? 0 : 1 << 30)) {
      Ledger whole = read(logs, scratch);
      logs.compact(0);

      assertThat(read(logs, scratch).all()).isEqualTo(whole.all());
      assertThat(logs.live(0)).hasSize((int) whole.all().entries()).allMatch(whole::holds);
      for (int index = 0; index < SPEC.readings().size(); index++) {
        Reading reading = SPEC.readings().get(index);
        assertThat(whole.ownedBefore(index).entries())
            .isEqualTo(
                logs.live(0).stream().filter(entry -> reading.from(entry.key(), 0) == 0).count());
        assertThat(whole.ownedAfter(index).entries())
            .isEqualTo(
                logs.live(0).stream().filter(entry -> reading.to(entry.key(), 0) == 0).count());
      }
    }
  }

  @Test
  void everyPartOfAnEntryCountsInTheDigest() {
    byte[] one = {1};
    byte[] two = {2};
    Header[] traced = new ProducerRecord<>("", "").headers().add("trace", one).toArray();
    Header[] otherTrace = new ProducerRecord<>("", "").headers().add("trace", two).toArray();
    try (Scratch scratch = new Scratch()) {
      assertThat(
              Stream.of(
                      new Entry(one, one, 1, traced),
                      new Entry(two, one, 1, traced),
                      new Entry(one, two, 1, traced),
                      new Entry(one, one, 2, traced),
                      new Entry(one, one, 1, otherTrace),
                      new Entry(one, one, 1, Entry.NO_HEADERS),
                      Entry.tombstone(one, 1))
                  .map(
                      entry -> {
                        Logs logs = new Logs(1);
                        logs.append(0, entry);
                        return read(logs, scratch).all();
                      }))
          .doesNotHaveDuplicates();
    }
  }

  /** The journal stores digests, which a later release must be able to compare with. */
  @Test
  void theDigestIsAStoredFormat() {
    Logs logs = new Logs(1);
    Header[] headers =
        new ProducerRecord<>("", "").headers().add("trace", new byte[] {3}).toArray();
    logs.append(0, new Entry(new byte[] {1}, new byte[] {2}, 99, headers));
    try (Scratch scratch = new Scratch()) {
      assertThat(read(logs, scratch).all()).isEqualTo(new Digest(1, 4920624478972819445L));
    }
  }

  private static Ledger read(Logs logs, Scratch scratch) {
    StoreState store = new StoreState(SPEC, scratch);
    logs.feed(store);
    return store.ledger(0);
  }
}
