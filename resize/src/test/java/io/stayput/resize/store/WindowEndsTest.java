package io.stayput.resize.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.SessionWindow;
import org.apache.kafka.streams.state.internals.SessionKeySchema;
import org.apache.kafka.streams.state.internals.WindowKeySchema;

class WindowEndsTest {
  private static final Bytes KEY = Bytes.wrap(new byte[] {'k', 'e', 'y'});
  private static final long NOW = 1_800_000_000_000L;

  @Property(seed = "1", tries = 500)
  void findsEveryTimeWindowThatClosesInBetween(
      @ForAll @IntRange(min = 1, max = 20) int advance,
      @ForAll @IntRange(max = 45) int overlap,
      @ForAll @IntRange(min = 70, max = 100) int earlier,
      @ForAll @IntRange(max = 25) int gap) {
    long size = (long) advance + overlap;
    TimeWindows windows =
        TimeWindows.ofSizeWithNoGrace(Duration.ofMillis(size))
            .advanceBy(Duration.ofMillis(advance));
    WindowEnds ends = new WindowEnds(NOW + earlier + gap);
    for (long time = NOW; time < NOW + 150; time++) {
      for (long start : windows.windowsFor(time).keySet()) {
        ends.add(WindowKeySchema.toStoreKeyBinary(KEY, start, 0).get(), time);
      }
    }
    boolean closes =
        LongStream.rangeClosed(NOW + earlier + 1, NOW + earlier + gap)
            .anyMatch(end -> (end - size) % advance == 0);

    boolean answer = ends.mayCloseAfter(NOW + earlier, false);
    if (closes || size % advance == 0) {
      assertThat(answer).isEqualTo(closes);
    }
  }

  @Property(seed = "2")
  void aSessionClosesOnceTimeHasPassedItsEnd(
      @ForAll @IntRange(max = 20) int end,
      @ForAll @IntRange(max = 20) int earlier,
      @ForAll @IntRange(max = 5) int gap) {
    WindowEnds ends = new WindowEnds(NOW + earlier + gap);
    var session = new Windowed<>(KEY, new SessionWindow(NOW - 5, NOW + end));
    ends.add(SessionKeySchema.toBinary(session).get(), NOW + end);

    assertThat(ends.mayCloseAfter(NOW + earlier, true))
        .isEqualTo(end >= earlier && end < earlier + gap);
  }
}
