package io.stayput.resize.cluster;

import java.time.Duration;

/** Holds all of a run's reading and writing to one rate. Thread-safe. */
public final class Throttle {
  public static final Throttle NONE = new Throttle(Long.MAX_VALUE);

  private static final long SHORTEST_SLEEP = Duration.ofMillis(5).toNanos();

  private final long bytesPerSecond;
  private long paidUntil = System.nanoTime();

  public Throttle(long bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond;
  }

  void pass(long bytes) {
    if (bytesPerSecond == Long.MAX_VALUE) {
      return;
    }
    long wait;
    synchronized (this) {
      long now = System.nanoTime();
      paidUntil = (paidUntil - now > 0 ? paidUntil : now) + (long) (bytes * 1e9 / bytesPerSecond);
      wait = paidUntil - now;
    }
    if (wait >= SHORTEST_SLEEP) {
      Calls.sleep(Duration.ofNanos(wait));
    }
  }
}
