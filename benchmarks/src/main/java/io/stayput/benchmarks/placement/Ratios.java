package io.stayput.benchmarks.placement;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.results.RunResult;

/** Prints a benchmark's times by case, and each layout's speed as a ratio to its peer's. */
final class Ratios {
  /** Two values of the benchmark's parameter {@code who}. */
  record Pairing(Enum<?> ours, Enum<?> peer) {}

  private final List<Pairing> pairings;
  private final String shape;

  /** Median nanoseconds per call, by case and contender. */
  private final Map<String, Map<String, Double>> nanos = new LinkedHashMap<>();

  private double mostBytesPerCall;

  /** A case is a value of the parameter {@code keys} with one of the parameter {@code shape}. */
  Ratios(Collection<RunResult> results, String shape, List<Pairing> pairings) {
    this.pairings = pairings;
    this.shape = shape;
    for (RunResult result : results) {
      var params = result.getParams();
      String who = params.getParam("who");
      nanos
          .computeIfAbsent(
              "%-6s %-10s".formatted(params.getParam("keys"), params.getParam(shape)),
              unused -> new LinkedHashMap<>())
          .put(who, result.getPrimaryResult().getStatistics().getPercentile(50));
      if (pairings.stream().anyMatch(pairing -> pairing.ours().name().equals(who))) {
        var allocated = result.getSecondaryResults().get("gc.alloc.rate.norm");
        mostBytesPerCall = Math.max(mostBytesPerCall, Objects.requireNonNull(allocated).getScore());
      }
    }
  }

  void print() {
    printTimes();
    pairings.forEach(this::printRatio);
    System.out.printf("Most allocated by a layout: %.3f bytes a call%n", mostBytesPerCall);
  }

  private void printTimes() {
    System.out.printf("Nanoseconds per call%n%-6s %-10s", "keys", shape);
    nanos.values().iterator().next().keySet().forEach(who -> System.out.printf("%13s", who));
    nanos.forEach(
        (name, times) -> {
          System.out.printf("%n%s", name);
          times.values().forEach(time -> System.out.printf("%13.1f", time));
        });
    System.out.printf("%n%n");
  }

  private void printRatio(Pairing pairing) {
    var logRatios =
        nanos.values().stream()
            .mapToDouble(
                times ->
                    Math.log(
                        times.getOrDefault(pairing.peer().name(), Double.NaN)
                            / times.getOrDefault(pairing.ours().name(), Double.NaN)))
            .filter(Double::isFinite)
            .summaryStatistics();
    if (logRatios.getCount() > 0) {
      System.out.printf(
          "%-10s is %5.2f times as fast as %-12s (geometric mean; %.2f to %.2f)%n",
          pairing.ours(),
          Math.exp(logRatios.getAverage()),
          pairing.peer(),
          Math.exp(logRatios.getMin()),
          Math.exp(logRatios.getMax()));
    }
  }
}
