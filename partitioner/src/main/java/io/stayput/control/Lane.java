package io.stayput.control;

import java.util.concurrent.atomic.AtomicLong;

/** Counts one topic's records that are on their way to the broker. Thread-safe. */
public final class Lane {

  private final AtomicLong inFlight = new AtomicLong();

  Lane() {}

  public void enter() {
    inFlight.incrementAndGet();
  }

  public void leave() {
    // A producer whose transaction has failed reports some records twice.
    if (inFlight.decrementAndGet() < 0) {
      inFlight.incrementAndGet();
    }
  }

  boolean isEmpty() {
    return inFlight.get() <= 0;
  }
}
