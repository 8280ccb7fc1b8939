package io.stayput.benchmarks.commands;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a process took from its start to its end.
 *
 * @param peakMegabytes its most resident memory, or 0 without Linux's {@code /proc}
 */
record Cost(double seconds, long peakMegabytes) {
  private static final int MOST_RUNS = 5;
  private static final double ENOUGH_SECONDS = 0.8;
  private static final double LIMIT_SECONDS = 60;
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  /** The best of several runs if they are short. Its output must hold {@code expected}. */
  static Cost of(List<String> command, String expected, Path scratch)
      throws IOException, InterruptedException {
    Cost best = once(command, expected, scratch);
    double spent = best.seconds;
    for (int run = 1; run < MOST_RUNS && spent < ENOUGH_SECONDS; run++) {
      Cost next = once(command, expected, scratch);
      spent += next.seconds;
      best = next.seconds < best.seconds ? next : best;
    }
    return best;
  }

  private static Cost once(List<String> command, String expected, Path scratch)
      throws IOException, InterruptedException {
    Path output = scratch.resolve("output");
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    long peak = 0;
    try {
      while (!process.waitFor(20, TimeUnit.MILLISECONDS) && since(start) < LIMIT_SECONDS) {
        peak = Math.max(peak, peakKilobytes(process));
      }
    } finally {
      process.destroyForcibly();
    }
    double seconds = since(start);
    String printed = Files.readString(output);
    if (seconds >= LIMIT_SECONDS || !printed.contains(expected)) {
      throw new IllegalStateException(
          String.format("After %.0f s, expected '%s' in:%n%s", seconds, expected, printed));
    }
    return new Cost(seconds, peak >> 10);
  }

  private static long peakKilobytes(Process process) {
    try {
      Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) : 0;
    } catch (IOException ended) {
      return 0;
    }
  }

  private static double since(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }
}
