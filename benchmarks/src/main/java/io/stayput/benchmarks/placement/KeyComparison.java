package io.stayput.benchmarks.placement;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;

/** Runs {@link KeyBenchmark} and prints each mode's speed as a ratio to its peer's. */
public final class KeyComparison {
  private KeyComparison() {}

  /** Takes JMH's options, such as {@code -f 3}. */
  public static void main(String[] args) throws RunnerException, CommandLineOptionException {
    Collection<RunResult> results = PlacementComparison.run(KeyBenchmark.class, args);
    String row = "%-16s %8s %8s %14s %16s%n";
    System.out.printf(row, "mode", "ns", "peer ns", "times as fast", "bytes allocated");
    for (RunResult ours : results) {
      for (RunResult peer : results) {
        if (is(ours, "stayput") && is(peer, "peer") && mode(ours).equals(mode(peer))) {
          System.out.printf(
              row,
              mode(ours),
              "%.1f".formatted(nanos(ours)),
              "%.1f".formatted(nanos(peer)),
              "%.2f".formatted(nanos(peer) / nanos(ours)),
              Math.round(
                  requireNonNull(ours.getSecondaryResults().get("gc.alloc.rate.norm")).getScore()));
        }
      }
    }
  }

  private static boolean is(RunResult result, String method) {
    return result.getPrimaryResult().getLabel().equals(method);
  }

  private static String mode(RunResult result) {
    return result.getParams().getParam("mode");
  }

  private static double nanos(RunResult result) {
    return result.getPrimaryResult().getStatistics().getPercentile(50);
  }
}
