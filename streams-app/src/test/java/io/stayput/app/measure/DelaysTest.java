package io.stayput.app.measure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DelaysTest {
  @Test
  void aStallShowsAsEmptySecondsAndThenAsDelay() {
    Delays delays = new Delays();
    delays.add(7_000, 7_010);
    delays.add(7_000, 7_900);
    delays.add(7_960, 7_999);
    delays.add(7_990, 10_000);

    assertThat(delays.perSecond())
        .containsExactly(
            new Second(7, 3, 39, 900),
            new Second(8, 0, 0, 0),
            new Second(9, 0, 0, 0),
            new Second(10, 1, 2_010, 2_010));
  }
}
