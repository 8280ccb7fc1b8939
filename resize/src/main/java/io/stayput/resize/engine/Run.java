package io.stayput.resize.engine;

import io.stayput.control.ControlRecord;
import io.stayput.control.Heartbeat;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeResult;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/**
 * One process's turn at a resize: it keeps the journal, shows signs of life, and times the phases.
 */
final class Run implements Progress, AutoCloseable {
  private static final Duration FIRST_LOOK = Duration.ofMillis(2);
  private static final Duration SLOWEST_LOOK = Duration.ofMillis(500);

  /** A wait this long says what it waits for. */
  private static final Duration NOTICEABLE = Duration.ofSeconds(2);

  private final Writer writer;
  private final Progress progress;
  private final Duration timeout;
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> beats;
  private final List<ResizeResult.Step> steps = new ArrayList<>();
  private Journal journal;
  private String phase = "plan";
  private long phaseStartedAt;
  private volatile String activity = "Starting";

  Run(Writer writer, Journal journal, Progress progress, Duration timeout, long startedAt) {
    this.writer = writer;
    this.journal = journal;
    this.progress = progress;
    this.timeout = timeout;
    this.phaseStartedAt = startedAt;
    long interval = Heartbeat.INTERVAL.toMillis();
    // Each beat also commits what was sent, so no transaction stays open for long.
    this.beats =
        clock.scheduleWithFixedDelay(
            () -> writer.commit(List.of(beat()), Map.of()),
            interval,
            interval,
            TimeUnit.MILLISECONDS);
  }

  Journal journal() {
    return journal;
  }

  Writer writer() {
    return writer;
  }

  void enter(Phase next) {
    record(journal.in(next), List.of(), Map.of());
  }

  /** Stores the journal, atomically with other control records and with groups' offsets. */
  void record(
      Journal next,
      List<ControlRecord> records,
      Map<String, Map<TopicPartition, OffsetAndMetadata>> offsets) {
    List<ControlRecord> all = new ArrayList<>(List.of(next.toRecord(), beat()));
    all.addAll(records);
    writer.commit(all, offsets);
    journal = next;
    if (!next.phase().text().equals(phase)) {
      long now = System.currentTimeMillis();
      steps.add(
          new ResizeResult.Step(phase, phaseStartedAt, Duration.ofMillis(now - phaseStartedAt)));
      phase = next.phase().text();
      phaseStartedAt = now;
    }
  }

  /** Stores control records alone. */
  void record(List<ControlRecord> records) {
    writer.commit(records, Map.of());
  }

  List<ResizeResult.Step> steps() {
    return List.copyOf(steps);
  }

  /** Waits until {@code blockers} names nothing, for no longer than the request allows. */
  void await(String what, Supplier<? extends Collection<?>> blockers) {
    await(what, blockers, Calls::sleep);
  }

  /** As above, where {@code rest} passes at most the given time between two looks. */
  void await(String what, Supplier<? extends Collection<?>> blockers, Consumer<Duration> rest) {
    step("Waiting for " + what, 0);
    long deadline = System.nanoTime() + timeout.toNanos();
    Duration pause = FIRST_LOOK;
    long quietUntil = System.nanoTime() + NOTICEABLE.toNanos();
    String told = "";
    for (Collection<?> left = blockers.get(); !left.isEmpty(); left = blockers.get()) {
      if (beats.isDone()) {
        // They end only by failing, and a run that cannot write has nothing to wait for.
        Calls.get(beats);
      }
      activity = "Waiting for " + what + ": " + Names.some(left);
      if (System.nanoTime() - deadline > 0) {
        throw new Refusal(
            "Waited %d s for %s: %s. The resize stays in phase %s%s. See to that, and run the same command again.",
            timeout.toSeconds(),
            what,
            Names.some(left),
            phase,
            holdsApps() ? ", and the apps process nothing new until it is finished" : "");
      }
      if (System.nanoTime() - quietUntil > 0 && !told.equals(Names.some(left))) {
        told = Names.some(left);
        quietUntil = System.nanoTime() + NOTICEABLE.toNanos();
        progress.step("Still waiting for " + told, 0);
      }
      rest.accept(pause);
      pause = Collections.min(List.of(pause.multipliedBy(2), SLOWEST_LOOK));
    }
  }

  private boolean holdsApps() {
    return journal.live()
        && !journal.scope().sources().isEmpty()
        && journal.phase().compareTo(Phase.DRAIN) >= 0;
  }

  @Override
  public void step(String description, long total) {
    activity = description;
    progress.step(description, total);
  }

  @Override
  public void advance(long amount) {
    progress.advance(amount);
  }

  private ControlRecord beat() {
    return new Heartbeat(System.currentTimeMillis(), activity).toRecord();
  }

  @Override
  public void close() {
    clock.shutdown();
    if (!journal.finished()) {
      activity = "";
      Utils.closeQuietly(() -> writer.commit(List.of(beat()), Map.of()), "last heartbeat");
    }
  }
}
