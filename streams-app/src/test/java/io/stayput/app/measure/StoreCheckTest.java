package io.stayput.app.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class StoreCheckTest {
  @Test
  void aKeyIsRightOnlyOnceAndWithItsValue() {
    StoreCheck check =
        new StoreCheck(Map.of("right", 1L, "stale", 2L, "twice", 3L, "missing", 4L), 2);

    check.found(0, "right", 1L);
    check.found(0, "stale", 1L);
    check.found(0, "twice", 3L);
    check.found(1, "twice", 3L);
    check.found(1, "never sent", 5L);

    assertThat(check.checkedKeys()).isEqualTo(5);
    assertThat(check.wrongKeys()).isEqualTo(4);
    assertThat(check.keysPerPartition()).containsExactly(3, 2);
  }
}
