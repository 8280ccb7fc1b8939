package io.stayput.control;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the control topic for a producer, or for all clients of a Streams instance. Thread-safe.
 */
/*
 * One thread reads the log into an immutable view, renews the lease and answers signals.
 *
 * A pause is safe because both sides write before they read: a sender enters its lane and then reads
 * the view, and this thread publishes the view and then reads the lanes. So either the sender sees
 * the pause, or its record is waited for.
 */
public final class Follower implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
  private static final Duration BUSY_POLL = Duration.ofMillis(1);
  private static final Duration IDLE_POLL = Duration.ofMillis(100);
  private static final ThreadLocal<Follower> OFFERED = new ThreadLocal<>();

  private final String topic;
  private final LeaseKeeper lease;
  private final ControlClients clients;
  private final Thread thread;
  private final Map<String, Lane> lanes = new ConcurrentHashMap<>();
  private final Object news = new Object();

  private volatile ControlView view = ControlView.EMPTY;
  private volatile long nextOffset;
  private volatile long toolSeenAt = System.nanoTime();
  private volatile @Nullable KafkaException failure;
  private volatile boolean opened;
  private volatile boolean closed;

  private long pausedAt;
  private long abortedPause;

  /** Starts to follow, and returns at once. */
  public Follower(Map<String, ?> settings, String topic, Duration leaseDuration) {
    this.topic = topic;
    String clientId = String.valueOf(settings.get(CommonClientConfigs.CLIENT_ID_CONFIG));
    this.lease = new LeaseKeeper(clientId, leaseDuration, lanes.keySet(), this::write);
    this.clients = new ControlClients(settings, topic, clientId + "-stayput");
    this.thread = new Thread(this::run, "stayput-follower | " + clientId);
    thread.setDaemon(true);
    thread.start();
  }

  /** Makes a producer whose partitioner uses this follower, and none of its own. */
  public <T> T shareWith(Supplier<T> producer) {
    OFFERED.set(this);
    try {
      return producer.get();
    } finally {
      OFFERED.remove();
    }
  }

  /** The follower that {@link #shareWith} offers to the producer under construction. */
  public static Optional<Follower> offered() {
    return Optional.ofNullable(OFFERED.get());
  }

  /** The latest view, which may be out of date unless {@link #current} has just returned. */
  public ControlView view() {
    return view;
  }

  /** A view that the lease vouches for. */
  public ControlView current(Duration limit) {
    if (!lease.isHeld()) {
      await(lease::isHeld, limit);
    }
    return view;
  }

  /** As {@link #current}, and waits for the verdict on any pause. */
  public ControlView settled(Duration limit) {
    ControlView settled = current(limit);
    while (settled.isPaused()) {
      await(() -> !view.isPaused(), limit);
      settled = current(limit);
    }
    return settled;
  }

  /** A view with everything that was written before this call. */
  public ControlView sync(Duration limit) {
    current(limit);
    long awaited = lease.renew();
    await(() -> lease.confirmedSerial() >= awaited, limit);
    return view;
  }

  /** How far the log has been read. */
  public long nextOffset() {
    return nextOffset;
  }

  public void awaitOffset(long offset, Duration limit) {
    await(() -> nextOffset >= offset, limit);
  }

  public Lane lane(String topic) {
    Lane lane = lanes.get(topic);
    if (lane == null) {
      lane = lanes.computeIfAbsent(topic, name -> new Lane());
      lease.renewSoon();
    }
    return lane;
  }

  /** Returns the view to place a record by, once it may be sent. The record is in its lane. */
  public ControlView admit(String topic, Duration limit) {
    ControlView admitting = view;
    while (!admits(admitting, topic)) {
      Lane lane = lane(topic);
      lane.leave();
      try {
        await(() -> admits(view, topic), limit);
      } finally {
        lane.enter();
      }
      admitting = view;
    }
    return admitting;
  }

  private boolean admits(ControlView admitting, String topic) {
    // The view is read again: a lease renewed meanwhile vouches only for a later one.
    return lease.isHeld()
        && admitting == view
        && !(admitting.isPaused() && admitting.signal().inputs().contains(topic));
  }

  /** Notes in the lease how long a record can take from its placement to the broker. */
  public void deliversWithin(Duration limit) {
    lease.delivery = limit;
  }

  /** Notes in the lease that this follower serves the app's threads. */
  public void serve(String application) {
    if (lease.applications.add(application)) {
      lease.renewSoon();
    }
  }

  /** Notes in the lease that this follower keeps a member of the group at each cut. */
  public void readFor(String group) {
    if (lease.groups.add(group)) {
      lease.renewSoon();
    }
  }

  /** Writes without waiting. */
  public void write(ControlRecord record) {
    if (opened) {
      clients.write(record);
    }
  }

  /** How long the tool has shown no sign of life. */
  public Duration toolSilence() {
    return Duration.ofNanos(System.nanoTime() - toolSeenAt);
  }

  private void await(BooleanSupplier condition, Duration limit) {
    long start = System.nanoTime();
    synchronized (news) {
      while (!condition.getAsBoolean()) {
        KafkaException cause = failure;
        if (cause != null || closed) {
          throw new KafkaException(
              "Stayput cannot follow control topic "
                  + topic
                  + ": "
                  + (cause == null ? "its client is closed" : explain(cause))
                  + ".",
              cause);
        }
        if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0) {
          throw new TimeoutException(
              "Stayput has had no answer from control topic "
                  + topic
                  + " in "
                  + limit.toMillis()
                  + " ms, so it cannot tell which layout holds. Check that topic's brokers.");
        }
        try {
          news.wait(IDLE_POLL.toMillis());
        } catch (InterruptedException e) {
          throw new InterruptException(e);
        }
      }
    }
  }

  private static String explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof AuthorizationException) {
        return "this client needs the Read and Write permissions on it";
      }
    }
    return String.valueOf(failure.getMessage()).replaceFirst("\\.$", "");
  }

  private void run() {
    try (clients) {
      while (!closed) {
        try {
          turn();
        } catch (WakeupException | RetriableException e) {
          LOG.debug("Will try control topic {} again", topic, e);
        } catch (RuntimeException e) {
          fail(e instanceof KafkaException ? (KafkaException) e : new KafkaException(e));
        }
      }
      write(ControlRecord.removal(lease.key()));
    }
  }

  private void turn() {
    if (!opened) {
      clients.open();
      opened = true;
      lease.renewSoon();
    }
    // A client that can write but not read would hold up every resize, and never obey one.
    if (lease.isDue() && (lease.isHeld() || nextOffset > clients.lastWritten())) {
      lease.renew();
    }
    ConsumerRecords<byte[], byte[]> records = clients.poll(view.isPaused() ? BUSY_POLL : IDLE_POLL);
    for (ConsumerRecord<byte[], byte[]> record : records) {
      try {
        apply(ControlRecord.of(record));
      } catch (RuntimeException e) {
        // Nothing after a record that is not understood can be trusted.
        lease.drop();
        clients.rewindTo(record);
        throw e;
      }
      nextOffset = record.offset() + 1;
    }
    if (!records.isEmpty()) {
      announce();
    }
    answer();
  }

  private void apply(ControlRecord record) {
    ControlView next = view.after(record);
    if (next.signal().id() != view.signal().id()) {
      pausedAt = System.nanoTime();
    }
    view = next;
    if (record.key().equals(Heartbeat.KEY)
        && !record.isRemoval()
        && !Heartbeat.of(record).activity().isEmpty()) {
      toolSeenAt = System.nanoTime();
    } else if (record.key().equals(lease.key())) {
      if (record.isRemoval()) {
        // The tool took this client for dead, and will not wait for it.
        lease.drop();
        lease.renewSoon();
      } else if (lease.confirm(Lease.of(record))) {
        failure = null;
      }
    }
  }

  private void answer() {
    Signal signal = view.signal();
    if (lease.obeys() < signal.id()
        && lease.confirmedSerial() > 0
        && (!view.isPaused()
            || signal.inputs().stream()
                .map(lanes::get)
                .allMatch(lane -> lane == null || lane.isEmpty()))) {
      lease.obey(signal);
      // Only these signals wait for every client, and only the last for those of apps.
      Signal.Stage stage = signal.stage();
      if (stage == Signal.Stage.ANNOUNCE
          || stage == Signal.Stage.COPY
          || stage == Signal.Stage.PAUSE
          || (stage == Signal.Stage.MOVE && !lease.applications.isEmpty())) {
        lease.renew();
      }
    }
    if (view.isPaused()
        && lease.confirmedSerial() > 0
        && abortedPause != signal.id()
        && System.nanoTime() - pausedAt > Verdict.LONGEST_PAUSE.toNanos()) {
      write(Verdict.abort(signal).toRecord());
      abortedPause = signal.id();
    }
  }

  private void fail(KafkaException cause) {
    if (failure == null) {
      LOG.error("Cannot follow control topic {}: {}.", topic, explain(cause));
    }
    failure = cause;
    announce();
    LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
    lease.renewSoon();
  }

  private void announce() {
    synchronized (news) {
      news.notifyAll();
    }
  }

  /** Gives up the lease and ends this follower's threads. */
  @Override
  public void close() {
    closed = true;
    lease.drop();
    clients.wakeUp();
    LockSupport.unpark(thread);
    announce();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
