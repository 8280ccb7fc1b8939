package io.stayput.acceptance.soak;

import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;

/** Prints what a soak does, and counts it. */
final class Tally {
  private final Map<String, Integer> faults = new TreeMap<>();
  private int resizes;
  private int resizesWithFaults;
  private int runsThatGaveUp;
  private long compacted;

  static void log(Object line) {
    System.out.println(LocalTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS) + " " + line);
  }

  void struck(Fault fault) {
    log("  " + fault);
    faults.merge(fault.kind(), 1, Integer::sum);
  }

  void gaveUp(String message) {
    log("  the run gave up: " + message);
    runsThatGaveUp++;
  }

  void resized(boolean withFaults) {
    resizes++;
    resizesWithFaults += withFaults ? 1 : 0;
  }

  void compacted(long partitions) {
    compacted += partitions;
  }

  int faults() {
    return faults.values().stream().mapToInt(Integer::intValue).sum();
  }

  @Override
  public String toString() {
    return "%d resizes, %d of them with faults; %d faults %s; %d runs gave up and were run again; %d changelog partitions compacted"
        .formatted(resizes, resizesWithFaults, faults(), faults, runsThatGaveUp, compacted);
  }
}
