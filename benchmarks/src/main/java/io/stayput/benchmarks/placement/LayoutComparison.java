package io.stayput.benchmarks.placement;

import static io.stayput.benchmarks.placement.LayoutContender.HASH_EACH;
import static io.stayput.benchmarks.placement.LayoutContender.JEDIS;
import static io.stayput.benchmarks.placement.LayoutContender.KAFKA;
import static io.stayput.benchmarks.placement.LayoutContender.KETAMA;
import static io.stayput.benchmarks.placement.LayoutContender.MAGLEV;
import static io.stayput.benchmarks.placement.LayoutContender.PINNED;
import static io.stayput.benchmarks.placement.LayoutContender.REDIS;
import static io.stayput.benchmarks.placement.LayoutContender.RENDEZVOUS;
import static io.stayput.benchmarks.placement.LayoutContender.SLOTS;
import static io.stayput.benchmarks.placement.LayoutContender.SPYMEMCACHED;
import static io.stayput.benchmarks.placement.LayoutContender.WEIGHTED;

import io.stayput.benchmarks.placement.Ratios.Pairing;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;

/** Runs {@link LayoutBenchmark} and prints each layout's speed as a ratio to its peer's. */
public final class LayoutComparison {
  private static final List<Pairing> PAIRINGS =
      List.of(
          new Pairing(MAGLEV, KAFKA),
          new Pairing(PINNED, SLOTS),
          new Pairing(WEIGHTED, SLOTS),
          new Pairing(KETAMA, SPYMEMCACHED),
          new Pairing(REDIS, JEDIS),
          new Pairing(RENDEZVOUS, HASH_EACH));

  private LayoutComparison() {}

  /** Takes JMH's options, such as {@code -p keys=36 -f 3}. */
  public static void main(String[] args) throws RunnerException, CommandLineOptionException {
    new Ratios(PlacementComparison.run(LayoutBenchmark.class, args), "partitions", PAIRINGS)
        .print();
  }
}
