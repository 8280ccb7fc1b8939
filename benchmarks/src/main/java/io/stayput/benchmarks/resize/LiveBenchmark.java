package io.stayput.benchmarks.resize;

import static io.stayput.benchmarks.resize.Bench.print;

import io.stayput.app.measure.Deployment;
import io.stayput.app.measure.LiveReport;
import io.stayput.app.measure.LiveTrial;
import io.stayput.app.measure.MeasuredApp;
import io.stayput.app.measure.Second;
import io.stayput.app.measure.Traffic;
import io.stayput.resize.Progress;
import java.time.Duration;

/** The worst delay of a live resize, for any number of keys. */
public final class LiveBenchmark {
  private static final int RATE = 5_000;
  private static final Duration MARGIN = Duration.ofSeconds(5);

  private LiveBenchmark() {}

  public static void main(String[] args) {
    try (Bench bench = new Bench()) {
      run(bench, Bench.keys(args, 10_000_000));
    }
  }

  /**
   * Resizes an app that has restored its state from compacted changelogs, and prints the result.
   */
  static LiveReport.Resize run(Bench bench, int keys) {
    Traffic traffic = Bench.traffic(keys);
    Deployment deployment = bench.deploy(Bench.ADOPTED, true);
    new Changelogs(deployment).write(traffic, 1);
    LiveReport.Resize resize;
    try (MeasuredApp app = MeasuredApp.start(deployment, traffic)) {
      app.awaitCounted(0, Progress.NONE);
      resize =
          new LiveTrial(deployment, Bench.TO, traffic, RATE, MARGIN, Progress.NONE)
              .resize(app, (long) keys * Bench.EVENTS_PER_KEY, Bench.STEPS);
    }
    Bench.requireExact(resize.wrongValues());
    print("Live: entries moved", "%,d of %,d", resize.movedKeys(), resize.keys());
    resize
        .steps()
        .forEach(
            phase -> print("Live: " + phase.phase(), "%.2f s", Bench.seconds(phase.duration())));
    print(
        "Live: each second's worst delay",
        "%s ms",
        resize.series().stream().map(Second::worstDelayMillis).toList());
    print("Live: usual delay", "%,d ms", resize.usualDelayMillis());
    print("Live: worst delay", "%,d ms", resize.worstDelayMillis());
    return resize;
  }
}
