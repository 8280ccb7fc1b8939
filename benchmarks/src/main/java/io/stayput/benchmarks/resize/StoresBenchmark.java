package io.stayput.benchmarks.resize;

import io.stayput.resize.Progress;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The plan, the stopped resize and verify for each shape of store, small and ten times as large.
 */
public final class StoresBenchmark {
  private static final String ROW = "%-16s %9s %7s %7s %7s %11s %8s %8s %12s %12s%n";

  private StoresBenchmark() {}

  /** Takes the names of shapes, and by default measures all. */
  public static void main(String[] args) {
    List<Shape> shapes =
        args.length == 0
            ? List.of(Shape.values())
            : Stream.of(args)
                .map(name -> Shape.valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_')))
                .toList();
    try (Bench bench = new Bench()) {
      measure(bench, Shape.WINDOW, 3 * Shape.WINDOW.records);
      System.out.printf(
          ROW,
          "Store",
          "Records",
          "Plan",
          "Resize",
          "Verify",
          "Resize CPU",
          "Heap MB",
          "Threads",
          "Connections",
          "Admin calls");
      for (Shape shape : shapes) {
        System.out.print(measure(bench, shape, shape.records));
        System.out.print(measure(bench, shape, 10 * shape.records));
      }
    }
  }

  private static String measure(Bench bench, Shape shape, int records) {
    try (PlantedApp app = bench.plant(shape, records)) {
      Usage plan = Usage.of(app::plan);
      Footprint footprint = new Footprint();
      Usage resize = Usage.of(() -> app.resize(footprint)).minus(footprint.spent);
      Usage verify = Usage.of(app::verify);
      return String.format(
          ROW,
          shape.text(),
          String.format(Locale.ROOT, "%,d", records),
          seconds(plan.seconds()),
          seconds(resize.seconds()),
          seconds(verify.seconds()),
          seconds(resize.cpuSeconds()),
          footprint.heap >> 20,
          footprint.threads,
          resize.connections(),
          resize.adminCalls());
    }
  }

  private static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.2f s", seconds);
  }

  /** What a resize adds to the process: the heap once all is read, and threads as it works. */
  private static final class Footprint implements Progress {
    private final long heapBefore = Usage.liveHeap();
    private final int threadsBefore = Usage.threads();
    private long heap;
    private int threads;
    private Usage spent = new Usage(0, 0, 0, 0);

    @Override
    public void step(String description, long total) {
      Bench.STEPS.step(description, total);
      if (description.equals("Verifying")) {
        spent = Usage.of(() -> heap = Usage.liveHeap() - heapBefore);
      }
    }

    @Override
    public synchronized void advance(long amount) {
      threads = Math.max(threads, Usage.threads() - threadsBefore);
    }
  }
}
