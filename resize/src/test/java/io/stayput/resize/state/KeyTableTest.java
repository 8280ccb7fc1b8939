package io.stayput.resize.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.HashValue128;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeyTableTest {
  @Property(tries = 30, seed = "1")
  void behavesAsAMapInTheHeapAndInAFile(@ForAll long seed) {
    Random random = new Random(seed);
    try (Scratch scratch = new Scratch(List.of(0, 10_000, 1 << 30).get(random.nextInt(3)))) {
      // The second table reuses the regions that the first one outgrew.
      for (int round = 0; round < 2; round++) {
        KeyTable table = new KeyTable(scratch);
        Map<HashValue128, Long> model = new HashMap<>();
        for (int i = 0; i < 3_000; i++) {
          // Few high halves make long runs, and -1 makes them wrap around the table's end.
          long high = random.nextInt(4) == 0 ? random.nextInt(3) - 1 : random.nextLong();
          HashValue128 key = new HashValue128(high, random.nextInt(100));
          assertThat(table.marks(table.find(key))).isEqualTo(model.getOrDefault(key, 0L));
          long marks = random.nextLong() | 1;
          table.set(table.claim(key), ~marks, marks);
          model.put(key, marks);
        }
        assertThat(table.size()).isEqualTo(model.size());
        model.forEach((key, marks) -> assertThat(table.hash(table.find(key))).isEqualTo(~marks));
      }
    }
  }

  @Test
  void growsOverSeveralPages() {
    int keys = 1_000_000;
    try (Scratch scratch = new Scratch(40 << 20)) {
      KeyTable table = new KeyTable(scratch);
      for (int i = 1; i <= keys; i++) {
        table.set(table.claim(spread(i)), -i, i);
      }
      assertThat(table.bytes()).isGreaterThan(Spool.MAX_CHUNK);
      assertThat(
              IntStream.rangeClosed(1, keys)
                  .filter(i -> table.hash(table.find(spread(i))) == -i)
                  .count())
          .isEqualTo(keys);
    }
  }

  private static HashValue128 spread(int number) {
    return new HashValue128(number * 0x9e3779b97f4a7c15L, number);
  }
}
