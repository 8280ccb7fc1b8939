package io.stayput.resize.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SpoolTest {
  @Property(tries = 40, seed = "2")
  void keepsEachKeysLatestEntryOrAllVersions(
      @ForAll long seed, @ForAll boolean versions, @ForAll boolean inFile) {
    Random random = new Random(seed);
    try (Scratch scratch = new Scratch(inFile ? 2_000 : 1 << 30)) {
      Spool spool = new Spool(scratch, versions);
      Map<Integer, Long> positions = new HashMap<>();
      Map<Integer, Long> highest = new HashMap<>();
      Map<Integer, String> latest = new HashMap<>();
      List<String> all = new ArrayList<>();
      for (int i = 0; i < 400; i++) {
        int key = random.nextInt(60);
        Entry entry = Logs.entry(random, ("key-" + key).getBytes(UTF_8));
        positions.put(key, spool.put(positions.getOrDefault(key, Spool.NOWHERE), entry, i));
        highest.put(key, (long) i);
        latest.put(key, Logs.text(entry));
        all.add(Logs.text(entry));
      }

      assertThat(cells(spool, Spool.LATEST)).containsExactlyInAnyOrderElementsOf(latest.values());
      positions.forEach(
          (key, at) -> assertThat(spool.highestTimestamp(at)).isEqualTo(highest.get(key)));
      positions.forEach(
          (key, at) -> {
            Entry entry = spool.get(at);
            assertThat(spool.key(at)).isEqualTo(entry.key());
            assertThat(spool.bytes(at)).isEqualTo(entry.bytes());
            assertThat(spool.hasValue(at)).isEqualTo(entry.value() != null);
            assertThat(spool.headers(at)).isEqualTo(entry.headers().length);
          });
      if (versions) {
        assertThat(cells(spool, 0)).isEqualTo(all);
      }
    }
  }

  @Test
  void anEntryLargerThanAChunkLiesBetweenOthers() {
    try (Scratch scratch = new Scratch(0)) {
      Spool spool = new Spool(scratch, false);
      List<Integer> sizes = List.of(1, (17 << 20) + 3, 2);
      sizes.forEach(
          size ->
              spool.put(
                  Spool.NOWHERE, new Entry(new byte[1], new byte[size], 0, Entry.NO_HEADERS), 0));

      List<Integer> found = new ArrayList<>();
      spool.forEach(Spool.LATEST, position -> found.add(spool.get(position).value().length));
      assertThat(found).isEqualTo(sizes);
    }
  }

  private static List<String> cells(Spool spool, int status) {
    List<String> cells = new ArrayList<>();
    spool.forEach(status, position -> cells.add(Logs.text(spool.get(position))));
    return cells;
  }
}
