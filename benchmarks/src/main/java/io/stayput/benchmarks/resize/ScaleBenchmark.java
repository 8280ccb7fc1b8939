package io.stayput.benchmarks.resize;

import static io.stayput.benchmarks.resize.Bench.print;

import io.stayput.app.measure.Deployment;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeResult;

/** The engine's time for a stopped app with many keys, beside its time for a tenth of them. */
public final class ScaleBenchmark {
  private ScaleBenchmark() {}

  public static void main(String[] args) {
    int keys = Bench.keys(args, 10_000_000);
    print("Heap, the broker's included", "%,d MB", Runtime.getRuntime().maxMemory() >> 20);
    try (Bench bench = new Bench()) {
      resize(bench, keys / 100, Progress.NONE);
      double tenth = resize(bench, keys / 10, Bench.STEPS);
      double whole = resize(bench, keys, Bench.STEPS);
      print("Ten times the keys", "%.1f times the time", whole / tenth);
    }
  }

  private static double resize(Bench bench, int keys, Progress progress) {
    Deployment deployment = bench.deploy(Bench.ADOPTED, false);
    Changelogs changelogs = new Changelogs(deployment);
    changelogs.write(Bench.traffic(keys), Bench.EVENTS_PER_KEY);
    double bareRead = changelogs.readBare();
    ResizeResult result = deployment.resize(deployment.withPartitions(Bench.TO), progress);
    double seconds = Bench.seconds(result.elapsed());
    print(
        String.format("%,d keys", keys),
        "%.2f s, %.2f bare reads, %,d of %,d entries moved",
        seconds,
        seconds / bareRead,
        result.total().movedKeys(),
        result.total().keys());
    return seconds;
  }
}
