package io.stayput.benchmarks.placement;

import io.stayput.placement.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Prints how long each layout takes to parse and build for 1,000 partitions. */
public final class BuildTimes {
  private static final int PARTITIONS = 1_000;
  private static final int ROUNDS = 15;
  private static final int SHOWN = 50;

  private BuildTimes() {}

  /**
   * Takes layouts, by default one of each kind. A producer pays for the first build, before JIT.
   */
  public static void main(String[] args) {
    List<String> layouts = new ArrayList<>(List.of(args));
    if (layouts.isEmpty()) {
      layouts.addAll(Layout.algorithms());
      layouts.addAll(
          List.of(
              "slots weights=0:0,1-500:2 history=800/900@1:3",
              "ring weights=0:0,1-500:2",
              "rendezvous weights=0:0,1-500:2",
              LayoutContender.pinned()));
    }
    // Loads the parser and the hash, so that the first layout does not pay for them all.
    Layout.parse("jump partitions=1").placement(1).partition(new byte[0]);
    System.out.printf("%9s %9s  layout%n", "first ms", "median ms");
    for (String layout : layouts) {
      double[] millis = new double[ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        long start = System.nanoTime();
        Layout.parse(layout).placement(PARTITIONS);
        millis[round] = (double) (System.nanoTime() - start) / 1e6;
      }
      double first = millis[0];
      Arrays.sort(millis);
      System.out.printf("%9.1f %9.1f  %." + SHOWN + "s%n", first, millis[ROUNDS / 2], layout);
    }
  }
}
