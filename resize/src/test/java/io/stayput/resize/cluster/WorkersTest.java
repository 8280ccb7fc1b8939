package io.stayput.resize.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkersTest {
  @Test
  void allThreadsWorkAtOnce() {
    Phaser meeting = new Phaser(Workers.THREADS);

    Workers.forEach(Collections.nCopies(Workers.THREADS, meeting), Phaser::arriveAndAwaitAdvance);

    assertThat(meeting.getPhase()).isOne();
  }

  @Test
  void aFailureEndsTheOtherWorkBeforeItIsThrown() {
    assumeTrue(Workers.THREADS > 1);
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    AtomicBoolean ended = new AtomicBoolean();
    RuntimeException failure = new IllegalStateException();
    Runnable endless =
        () -> {
          try {
            begun.complete(true);
            Calls.sleep(Duration.ofDays(1));
          } finally {
            ended.set(true);
          }
        };
    Runnable failing =
        () -> {
          begun.join();
          throw failure;
        };

    assertThatThrownBy(() -> Workers.forEach(List.of(endless, failing), Runnable::run))
        .isSameAs(failure);
    assertThat(ended).isTrue();
  }
}
