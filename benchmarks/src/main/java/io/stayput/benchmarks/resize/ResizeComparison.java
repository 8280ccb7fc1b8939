package io.stayput.benchmarks.resize;

import static io.stayput.benchmarks.resize.Bench.print;

import io.stayput.app.measure.Deployment;
import io.stayput.app.measure.EventSender;
import io.stayput.app.measure.LiveReport;
import io.stayput.app.measure.MeasuredApp;
import io.stayput.app.measure.Traffic;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeResult;

/** Reset-and-replay's outage, beside that of a stopped resize and the worst delay of a live one. */
public final class ResizeComparison {
  private static final int WARM_UP_KEYS = 20_000;

  /** Enough for some to land in every task. */
  private static final int NEW_EVENTS = 1_000;

  private record Stopped(
      double replay, long records, double bareRead, ResizeResult resize, double outage) {}

  private ResizeComparison() {}

  public static void main(String[] args) {
    int keys = Bench.keys(args, 1_000_000);
    try (Bench bench = new Bench()) {
      replayAndResize(bench, WARM_UP_KEYS);
      Stopped stopped = replayAndResize(bench, keys);
      double replay = stopped.replay();
      double engine = Bench.seconds(stopped.resize().elapsed());
      print("Keys", "%,d, in %,d changelog records", keys, stopped.records());
      print("Reset and replay", "%.1f s", replay);
      print("Stopped: entries moved", "%,d", stopped.resize().total().movedKeys());
      print(
          "Stopped: stop to caught up",
          "%.2f s, %.1f times as fast",
          stopped.outage(),
          replay / stopped.outage());
      print("A bare read of the changelogs", "%.2f s", stopped.bareRead());
      print("Stopped: the engine", "%.2f s, %.2f bare reads", engine, engine / stopped.bareRead());

      LiveReport.Resize live = LiveBenchmark.run(bench, keys);
      print("Live: replay / worst delay", "%.0f", 1000 * replay / live.worstDelayMillis());
    }
  }

  /** The replay of a stock app is also what builds the state for the stopped resize. */
  private static Stopped replayAndResize(Bench bench, int keys) {
    Traffic traffic = Bench.traffic(keys);
    int events = keys * Bench.EVENTS_PER_KEY;
    Deployment stock = bench.deploy(Deployment.KAFKA_DEFAULT, false);
    EventSender.send(stock, traffic.events(0, events));

    double replay;
    long stopping;
    long replaying = System.nanoTime();
    try (MeasuredApp app = MeasuredApp.start(stock, traffic)) {
      app.awaitCounted(events, Progress.NONE);
      replay = Bench.secondsSince(replaying);
      stopping = System.nanoTime();
    }
    double stop = Bench.secondsSince(stopping);
    Changelogs changelogs = new Changelogs(stock);
    long records = changelogs.records();
    double bareRead = changelogs.readBare();

    Deployment grown =
        new Deployment(
            stock.sandbox(), stock.trial(), Bench.ADOPTED, Bench.TO, false, stock.tuning());
    long resizing = System.nanoTime();
    ResizeResult resize = stock.resize(grown, Bench.STEPS);
    try (MeasuredApp app = MeasuredApp.start(grown, traffic)) {
      EventSender.send(grown, traffic.events(events, NEW_EVENTS));
      app.awaitCounted(NEW_EVENTS, Progress.NONE);
      double outage = stop + Bench.secondsSince(resizing);
      Bench.requireExact(app.check(events + NEW_EVENTS, Bench.TO).wrong());
      return new Stopped(replay, records, bareRead, resize, outage);
    }
  }
}
