package io.stayput.resize.state;

import io.stayput.placement.UnreadableKeyException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The keys of one store that {@code key=} could not read, by reading. Thread-safe. */
/*
 * A wrong reading hands the deserializer bytes that may look like a schema id, and each costs a
 * request to the registry. So a reading that keeps failing is given up, unless it is the only one.
 */
final class Undecodable {
  static final int PATIENCE = 32;

  private final AtomicIntegerArray counts;
  private final AtomicReferenceArray<String> causes;

  Undecodable(int readings) {
    counts = new AtomicIntegerArray(readings);
    causes = new AtomicReferenceArray<>(readings);
  }

  void add(int reading, UnreadableKeyException failure) {
    counts.incrementAndGet(reading);
    causes.set(reading, failure.getMessage());
  }

  boolean isGivenUp(int reading) {
    return counts.length() > 1 && counts.get(reading) >= PATIENCE;
  }

  Optional<String> cause(int reading) {
    return Optional.ofNullable(causes.get(reading));
  }
}
