package io.stayput.control;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** One follower's lease: what it says, when it is due, and how long it holds. Thread-safe. */
final class LeaseKeeper {
  private static final int RENEWALS_PER_LEASE = 6;

  final Set<String> applications = ConcurrentHashMap.newKeySet();
  final Set<String> groups = ConcurrentHashMap.newKeySet();

  volatile Duration delivery = Duration.ZERO;

  private final String holder = UUID.randomUUID().toString();
  private final String key = Lease.PREFIX + holder;
  private final String name;
  private final Duration duration;
  private final Set<String> topics;
  private final Consumer<ControlRecord> writer;
  private final NavigableMap<Long, Long> renewalTimes = new ConcurrentSkipListMap<>();

  private volatile long heldUntil = System.nanoTime();
  private volatile long confirmedSerial;
  private volatile long obeys;
  private volatile long renewedAt;
  private long serial;

  /** {@code topics} is a live view of those written so far. */
  LeaseKeeper(
      String clientId, Duration duration, Set<String> topics, Consumer<ControlRecord> writer) {
    this.name = clientId + " in process " + ManagementFactory.getRuntimeMXBean().getName();
    this.duration = duration;
    this.topics = topics;
    this.writer = writer;
  }

  String key() {
    return key;
  }

  boolean isHeld() {
    return System.nanoTime() - heldUntil < 0;
  }

  boolean isDue() {
    return System.nanoTime() - renewedAt >= duration.toNanos() / RENEWALS_PER_LEASE;
  }

  /** The last renewal that has been read back, or 0. */
  long confirmedSerial() {
    return confirmedSerial;
  }

  long obeys() {
    return obeys;
  }

  /** Has the next renewal say that the client has complied with this signal. */
  void obey(Signal signal) {
    obeys = signal.id();
  }

  /** Writes a renewal, and returns its serial number. */
  synchronized long renew() {
    renewedAt = System.nanoTime();
    renewalTimes.put(++serial, renewedAt);
    writer.accept(
        new Lease(
                holder,
                serial,
                name,
                System.currentTimeMillis(),
                duration,
                delivery,
                obeys,
                topics,
                applications,
                groups)
            .toRecord());
    return serial;
  }

  void renewSoon() {
    renewedAt = System.nanoTime() - duration.toNanos();
  }

  /** Takes a renewal that has been read back, and returns whether it was still awaited. */
  boolean confirm(Lease read) {
    Long sentAt = renewalTimes.get(read.serial());
    renewalTimes.headMap(read.serial(), true).clear();
    if (sentAt != null) {
      heldUntil = sentAt + duration.toNanos();
      confirmedSerial = read.serial();
    }
    return sentAt != null;
  }

  void drop() {
    heldUntil = System.nanoTime();
  }
}
