package io.stayput.acceptance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.live.Child;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A process that must stay up, and comes back after a fault. Thread-safe. */
final class Service implements AutoCloseable {
  private final Supplier<Child> starter;
  private Child child;
  private boolean down;

  Service(Supplier<Child> starter) {
    this.starter = starter;
    this.child = starter.get();
  }

  /** Strikes at once, and returns the recovery. */
  synchronized CompletableFuture<Void> suffer(Fault fault) {
    assertAlive();
    if (fault.blow() == Fault.Blow.KILL) {
      down = true;
      child.end();
    } else {
      child.freeze();
    }
    return after(fault.lasts(), () -> recover(fault));
  }

  static CompletableFuture<Void> after(Duration delay, Runnable action) {
    return CompletableFuture.runAsync(
        action, CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS));
  }

  private synchronized void recover(Fault fault) {
    if (fault.blow() == Fault.Blow.KILL) {
      child = starter.get();
      down = false;
    } else {
      child.wake();
    }
  }

  /** A producer that has given up on a send is replaced. Any other death is a failure. */
  synchronized void assertAlive() {
    if (down || child.exitCode().isEmpty()) {
      return;
    }
    assertThat(child.exitCode()).as("the exit code of %s", child.log()).hasValue(Child.SEND_FAILED);
    child = starter.get();
  }

  synchronized Child child() {
    return child;
  }

  @Override
  public synchronized void close() {
    down = true;
    child.end();
  }
}
