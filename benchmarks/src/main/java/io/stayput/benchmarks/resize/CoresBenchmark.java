package io.stayput.benchmarks.resize;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.stayput.resize.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One resize on one core and on all. The broker gains from the cores too, so a third run has all of
 * them and one thread in the engine. Needs Linux, for {@code taskset}.
 */
public final class CoresBenchmark {
  private static final int RECORDS = 500_000;
  private static final int ROUNDS = 3;

  private CoresBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    int cores = Runtime.getRuntime().availableProcessors();
    System.out.printf(
        "%-6s %-8s %8s %8s %8s %11s %8s %11s%n",
        "Cores", "Threads", "Resize", "Plan", "Copy", "Tombstones", "Checks", "Cores busy");
    run(1, 1);
    run(cores, 1);
    run(cores, cores);
  }

  private static void run(int cores, int threads) throws IOException, InterruptedException {
    Process child =
        new ProcessBuilder(
                "taskset",
                "--cpu-list",
                "0-" + (cores - 1),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms1500m",
                "-Xmx1500m",
                "-XX:+AlwaysPreTouch",
                // The JVM would choose another collector for one core.
                "-XX:+UseParallelGC",
                "-XX:ParallelGCThreads=" + cores,
                "-XX:ActiveProcessorCount=" + threads,
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String figures = new String(child.getInputStream().readAllBytes(), UTF_8);
    if (child.waitFor() != 0) {
      throw new IllegalStateException("The run on " + cores + " cores failed.");
    }
    System.out.printf("%-6d %-8d %s%n", cores, threads, figures);
  }

  /** Prints the fastest of a few resizes, the first of which warm the JVM up. */
  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      try (Bench bench = new Bench()) {
        System.out.print(
            Stream.generate(() -> resize(bench))
                .limit(ROUNDS)
                .min(Comparator.comparingDouble(steps -> steps.whole().seconds()))
                .orElseThrow());
      }
    }

    private static Steps resize(Bench bench) {
      try (PlantedApp app = bench.plant(Shape.KEY_VALUE, RECORDS)) {
        Steps steps = new Steps();
        app.resize(steps);
        steps.step("End", 0);
        return steps;
      }
    }
  }

  /** The seconds of each step, until the next begins. */
  private static final class Steps implements Progress {
    private final Usage start = Usage.now();
    private final Map<String, Double> seconds = new HashMap<>();
    private Usage last = start;
    private String current = "";

    @Override
    public void step(String description, long total) {
      Usage now = Usage.now();
      seconds.merge(current, now.minus(last).seconds(), Double::sum);
      current = description;
      last = now;
    }

    Usage whole() {
      return last.minus(start);
    }

    private double of(String... steps) {
      return Stream.of(steps).mapToDouble(step -> requireNonNull(seconds.get(step))).sum();
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "%6.2f s %6.2f s %6.2f s %9.2f s %6.2f s %11.2f",
          whole().seconds(),
          of("Reading the changelogs"),
          of("Copying moved keys"),
          of("Tombstoning moved keys"),
          of("Reading the copies back", "Reading the tombstones back"),
          whole().cpuSeconds() / whole().seconds());
    }
  }
}
