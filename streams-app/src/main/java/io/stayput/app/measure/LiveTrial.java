package io.stayput.app.measure;

import io.stayput.resize.Progress;
import io.stayput.resize.ResizeResult;
import io.stayput.resize.cluster.Calls;
import java.time.Duration;
import java.util.List;

/**
 * Takes a running app through one growth under a steady load.
 *
 * @param margin how long the load runs before the resize, and after it
 */
public record LiveTrial(
    Deployment before, int to, Traffic traffic, int rate, Duration margin, Progress progress) {

  /** Starts a new app on new topics, gives it a round of events, and resizes it. */
  LiveReport.Resize run() {
    before.createInput();
    try (MeasuredApp app = MeasuredApp.start(before, traffic)) {
      int round = traffic.roundSize();
      progress.step("playing the events on " + before.partitions() + " partitions", round);
      EventSender.send(before, traffic.events(0, round));
      app.awaitCounted(round, progress);
      return resize(app, round, Progress.NONE);
    }
  }

  /** Resizes an app whose stores hold the traffic's first {@code played} events. */
  public LiveReport.Resize resize(MeasuredApp app, long played, Progress engineSteps) {
    Delays delays = new Delays();
    app.observe(due -> delays.add(due, System.currentTimeMillis()));
    long counted = app.counted();
    long firstSecond;
    long sent;
    ResizeResult result;
    progress.step("resizing to " + to + " partitions under load", 0);
    try (SteadyLoad load =
        new SteadyLoad(before.producerConfig(), before.input(), traffic, played, rate)) {
      app.awaitCounted(counted + 1, Progress.NONE);
      Calls.sleep(margin);
      firstSecond = System.currentTimeMillis() / 1000;
      result = before.resize(before.withPartitions(to), engineSteps);
      app.awaitCounted(app.counted() + 1, Progress.NONE);
      Calls.sleep(margin);
      sent = load.stop();
    }
    app.awaitCounted(counted + sent, Progress.NONE);
    progress.step("checking the stores", 0);
    MeasuredApp.Outcome outcome = app.check(played + sent, to);

    List<Second> series = delays.perSecond();
    int first = (int) (firstSecond - series.get(0).epochSecond());
    return new LiveReport.Resize(
        before.layout().toString(),
        result.total().keys(),
        result.total().movedKeys(),
        result.elapsed(),
        series.get(Math.max(first - 1, 0)).medianDelayMillis(),
        series.stream().skip(first).mapToLong(Second::worstDelayMillis).max().orElseThrow(),
        sent,
        outcome.checked(),
        outcome.wrong(),
        result.stores().stream().flatMap(store -> store.flows().stream()).toList(),
        result.steps(),
        series);
  }
}
