package io.stayput.app.measure;

import io.stayput.app.keys.Load;
import io.stayput.app.measure.MeasuredApp.Outcome;
import io.stayput.app.measure.Report.Migration;
import io.stayput.app.measure.Report.Unmigrated;
import io.stayput.app.measure.Traffic.Event;
import io.stayput.placement.Layout;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeResult;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Takes a new app on new topics through one growth, with a round of events on each side. */
final class Trial {
  private static final long ROUNDS = 2;

  private final Sandbox sandbox;
  private final Workload workload;
  private final Deployment before;
  private final Deployment after;
  private final Progress progress;

  Trial(Workload workload, Deployment after, int from, Progress progress) {
    this.sandbox = after.sandbox();
    this.workload = workload;
    this.before = new Deployment(sandbox, after.trial(), layoutAt(from, after.layout()), from);
    this.after = after;
    this.progress = progress;
  }

  /** A topic adopted at its present count was filled by the formula, before Stayput came. */
  private static Layout layoutAt(int partitions, Layout layout) {
    return Layout.formulas().stream()
        .map(Layout::parse)
        .filter(
            formula ->
                layout.isAdopted()
                    && !layout.hasPins()
                    && layout.adopting(formula, partitions).equals(layout))
        .findFirst()
        .orElse(layout);
  }

  /** Stops the app, has the engine resize it, and starts it again. */
  Migration withMigration() {
    long stopping = playFirstRound();
    progress.step("migrating the state to " + after.partitions() + " partitions", 0);
    ResizeResult result = before.resize(after, Progress.NONE);

    List<Event> events = workload.events();
    progress.step(playing(after), events.size());
    try (MeasuredApp app = MeasuredApp.start(after, workload.traffic())) {
      // One event shows when processing resumes; the rest would compete with the restart.
      long[] endsBefore = sandbox.topics().endOffsets(after.input(), after.partitions());
      EventSender.send(after, events.subList(0, 1));
      app.awaitProcessing();
      Duration untilResumed = Duration.ofNanos(System.nanoTime() - stopping);
      EventSender.send(after, events.subList(1, events.size()));
      app.awaitCaughtUp(events.size(), progress);

      long[] received = sandbox.topics().endOffsets(after.input(), after.partitions());
      Arrays.setAll(received, partition -> received[partition] - endsBefore[partition]);
      Outcome outcome = check(app);
      long keys = result.total().keys();
      return new Migration(
          after.layout().toString(),
          keys,
          Math.round(
              (double) keys * (after.partitions() - before.partitions()) / after.partitions()),
          result.total().movedKeys(),
          result.total().movedRecords(),
          result.total().movedBytes(),
          app.restoredRecords(),
          result.elapsed(),
          untilResumed,
          outcome.keyLoad(),
          Load.of(Arrays.copyOf(endsBefore, before.partitions())),
          Load.of(received),
          outcome.checked(),
          outcome.wrong(),
          result.stores().stream().flatMap(store -> store.flows().stream()).toList(),
          result.steps());
    }
  }

  /** Does what an operator might without Stayput: grows the input, and then the other topics. */
  Unmigrated withoutMigration() {
    playFirstRound();
    progress.step("growing only the input", 0);
    sandbox.topics().grow(after.input(), after.partitions());
    Optional<String> death;
    try (MeasuredApp app = MeasuredApp.start(after, workload.traffic())) {
      death = app.awaitStartOrDeath();
    }

    progress.step("growing the internal topics too", 0);
    for (String topic : sandbox.topicsStartingWith(after.applicationId() + "-")) {
      sandbox.topics().grow(topic, after.partitions());
    }
    try (MeasuredApp app = MeasuredApp.start(after, workload.traffic())) {
      play(after, app);
      Outcome outcome = check(app);
      return new Unmigrated(
          after.layout().toString(), death.orElse(null), outcome.checked(), outcome.wrong());
    }
  }

  /** Returns the {@link System#nanoTime} at which the caught-up app was asked to stop. */
  private long playFirstRound() {
    before.createInput();
    try (MeasuredApp app = MeasuredApp.start(before, workload.traffic())) {
      play(before, app);
      return System.nanoTime();
    }
  }

  private void play(Deployment deployment, MeasuredApp app) {
    progress.step(playing(deployment), workload.events().size());
    EventSender.send(deployment, workload.events());
    app.awaitCaughtUp(workload.events().size(), progress);
  }

  private static String playing(Deployment deployment) {
    return "playing the events on " + deployment.partitions() + " partitions";
  }

  private Outcome check(MeasuredApp app) {
    return app.check(ROUNDS * workload.events().size(), after.partitions());
  }
}
