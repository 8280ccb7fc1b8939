package io.stayput.benchmarks.placement;

import static io.stayput.benchmarks.placement.Contender.ADOPTED;
import static io.stayput.benchmarks.placement.Contender.GUAVA;
import static io.stayput.benchmarks.placement.Contender.JUMP;
import static io.stayput.benchmarks.placement.Contender.JUMP_BACK;
import static io.stayput.benchmarks.placement.Contender.KAFKA;
import static io.stayput.benchmarks.placement.Contender.RING;
import static io.stayput.benchmarks.placement.Contender.SLOTS;
import static io.stayput.benchmarks.placement.Contender.TREE_MAP;

import io.stayput.benchmarks.placement.Ratios.Pairing;
import java.util.Collection;
import java.util.List;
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
  private static final List<Pairing> PAIRINGS =
      List.of(
          new Pairing(SLOTS, KAFKA),
          new Pairing(SLOTS, JUMP_BACK),
          new Pairing(ADOPTED, KAFKA),
          new Pairing(JUMP, GUAVA),
          new Pairing(RING, TREE_MAP));

  private PlacementComparison() {}

  /** Takes JMH's options, such as {@code -p keys=36 -f 3}. JMH's own log goes to stderr. */
  public static void main(String[] args) throws RunnerException, CommandLineOptionException {
    new Ratios(run(PartitionBenchmark.class, args), "topics", PAIRINGS).print();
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
}
