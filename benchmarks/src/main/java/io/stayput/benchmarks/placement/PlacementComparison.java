package io.stayput.benchmarks.placement;

import static io.stayput.benchmarks.placement.Contender.ADOPTED;
import static io.stayput.benchmarks.placement.Contender.GUAVA;
import static io.stayput.benchmarks.placement.Contender.JUMP;
import static io.stayput.benchmarks.placement.Contender.JUMP_BACK;
import static io.stayput.benchmarks.placement.Contender.KAFKA;
import static io.stayput.benchmarks.placement.Contender.RING;
import static io.stayput.benchmarks.placement.Contender.SLOTS;
import static io.stayput.benchmarks.placement.Contender.TREE_MAP;

import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link PartitionBenchmark} and prints each layout's speed as a ratio to its peer's. */
public final class PlacementComparison {
  private record Pairing(Contender ours, Contender peer) {}

  private static final List<Pairing> PAIRINGS =
      List.of(
          new Pairing(SLOTS, KAFKA),
          new Pairing(SLOTS, JUMP_BACK),
          new Pairing(ADOPTED, KAFKA),
          new Pairing(JUMP, GUAVA),
          new Pairing(RING, TREE_MAP));

  /** Median nanoseconds per call, by case. */
  private final Map<String, Map<Contender, Double>> nanos = new LinkedHashMap<>();

  private double mostBytesPerCall;

  private PlacementComparison(Collection<RunResult> results) {
    for (RunResult result : results) {
      var params = result.getParams();
      var who = Contender.valueOf(params.getParam("who"));
      nanos
          .computeIfAbsent(
              "%-6s %-7s".formatted(params.getParam("keys"), params.getParam("topics")),
              unused -> new EnumMap<>(Contender.class))
          .put(who, result.getPrimaryResult().getStatistics().getPercentile(50));
      if (who.isStayput()) {
        var allocated = result.getSecondaryResults().get("gc.alloc.rate.norm");
        mostBytesPerCall = Math.max(mostBytesPerCall, Objects.requireNonNull(allocated).getScore());
      }
    }
  }

  /** Takes JMH's options, such as {@code -p keys=36 -f 3}. JMH's own log goes to stderr. */
  public static void main(String[] args) throws RunnerException, CommandLineOptionException {
    var comparison = new PlacementComparison(run(PartitionBenchmark.class, args));
    comparison.printTimes();
    PAIRINGS.forEach(comparison::printRatio);
    System.out.printf(
        "Most allocated by a layout: %.3f bytes a call%n", comparison.mostBytesPerCall);
  }

  static Collection<RunResult> run(Class<?> benchmark, String[] args)
      throws RunnerException, CommandLineOptionException {
    var options =
        new OptionsBuilder()
            .parent(new CommandLineOptions(args))
            .include(benchmark.getName())
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .build();
    var log = OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL);
    return new Runner(options, log).run();
  }

  private void printTimes() {
    System.out.printf("Nanoseconds per call%n%-6s %-7s", "keys", "topics");
    nanos.values().iterator().next().keySet().forEach(who -> System.out.printf("%10s", who));
    nanos.forEach(
        (name, times) -> {
          System.out.printf("%n%s", name);
          times.values().forEach(time -> System.out.printf("%10.1f", time));
        });
    System.out.printf("%n%n");
  }

  private void printRatio(Pairing pairing) {
    var logRatios =
        nanos.values().stream()
            .mapToDouble(
                times ->
                    Math.log(
                        times.getOrDefault(pairing.peer(), Double.NaN)
                            / times.getOrDefault(pairing.ours(), Double.NaN)))
            .filter(Double::isFinite)
            .summaryStatistics();
    if (logRatios.getCount() > 0) {
      System.out.printf(
          "%-7s is %5.2f times as fast as %-9s (geometric mean; %.2f to %.2f)%n",
          pairing.ours(),
          Math.exp(logRatios.getAverage()),
          pairing.peer(),
          Math.exp(logRatios.getMin()),
          Math.exp(logRatios.getMax()));
    }
  }
}
