package io.stayput.benchmarks.resize;

import static io.stayput.benchmarks.resize.Bench.print;

import io.stayput.app.measure.Deployment;
import io.stayput.app.measure.EventSender;
import io.stayput.app.measure.MeasuredApp;
import io.stayput.app.measure.Traffic;
import io.stayput.resize.Progress;
import java.util.Arrays;

/** The measured app's throughput outside a resize, with the client supplier and as stock. */
public final class SupplierComparison {
  private static final int EVENTS = 300_000;
  private static final int WARM_UP_ROUNDS = 2;
  private static final int ROUNDS = 15;

  private record Contender(Deployment deployment, Traffic traffic, MeasuredApp app) {
    /** The events a second at which it works off a backlog. */
    double round() {
      long counted = app.counted();
      app.pauseFor(() -> EventSender.send(deployment, traffic.events(counted, EVENTS)));
      long start = System.nanoTime();
      app.awaitCounted(counted + EVENTS, Progress.NONE);
      return EVENTS / Bench.secondsSince(start);
    }
  }

  private SupplierComparison() {}

  public static void main(String[] args) {
    // The default fits Streams' cache, so that RocksDB hides as little as it can of the difference.
    Traffic traffic = Bench.traffic(Bench.keys(args, 10_000));
    try (Bench bench = new Bench()) {
      Deployment stock = bench.deploy(Deployment.KAFKA_DEFAULT, false);
      Deployment supplied = bench.deploy(Bench.ADOPTED, true);
      try (MeasuredApp theirs = MeasuredApp.start(stock, traffic);
          MeasuredApp ours = MeasuredApp.start(supplied, traffic)) {
        theirs.awaitCounted(0, Progress.NONE);
        ours.awaitCounted(0, Progress.NONE);
        compare(new Contender(stock, traffic, theirs), new Contender(supplied, traffic, ours));
      }
    }
  }

  private static void compare(Contender stock, Contender supplied) {
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      stock.round();
      supplied.round();
    }
    double[] theirs = new double[ROUNDS];
    double[] ours = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      // Each goes first in turn, so that drift in the broker favours neither.
      if (round % 2 == 0) {
        theirs[round] = stock.round();
        ours[round] = supplied.round();
      } else {
        ours[round] = supplied.round();
        theirs[round] = stock.round();
      }
    }
    double[] ratios = new double[ROUNDS];
    Arrays.setAll(ratios, round -> ours[round] / theirs[round]);
    Arrays.asList(theirs, ours, ratios).forEach(Arrays::sort);
    print("Stock", "%,.0f events/s", theirs[ROUNDS / 2]);
    print("With the supplier", "%,.0f events/s", ours[ROUNDS / 2]);
    print(
        "Ratio",
        "%.2f (middle half of the rounds: %.2f to %.2f)",
        ratios[ROUNDS / 2],
        ratios[ROUNDS / 4],
        ratios[ROUNDS * 3 / 4]);
  }
}
