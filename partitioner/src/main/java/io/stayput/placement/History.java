package io.stayput.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The value of {@code history=}: the weights that {@code slots} had before, oldest first, each with
 * the count at which they ended. It names a whole slot table in a few characters.
 */
final class History {
  static final History NONE = new History(List.of());

  private static final int MAX_ERAS = 100;

  private static final class Era {
    final int count;
    final Weights weights;

    Era(int count, Weights weights) {
      this.count = count;
      this.weights = weights;
    }

    @Override
    public String toString() {
      return count + (weights.toString().isEmpty() ? "" : "@" + weights);
    }
  }

  private final List<Era> eras;

  private History(List<Era> eras) {
    this.eras = List.copyOf(eras);
  }

  static History parse(String text) {
    String[] entries = text.split("/", -1);
    if (entries.length > MAX_ERAS) {
      throw Syntax.refusal(
          "it has been reweighted more than %s times. Add history=1 to start afresh, which moves"
              + " more keys once",
          MAX_ERAS);
    }
    List<Era> eras = new ArrayList<>();
    for (String entry : entries) {
      String[] parts = entry.split("@", 2);
      int count = Syntax.number("a count in history", parts[0], 1, Algorithm.MAX_PARTITIONS);
      eras.add(new Era(count, parts.length == 1 ? Weights.EQUAL : Weights.parse(parts[1])));
    }
    return new History(eras);
  }

  /**
   * Returns the history with which {@code after} continues {@code before} at {@code count}
   * partitions. Undoing a change restores the table, so the shortest that gives it is taken.
   */
  History continued(Weights before, Weights after, int count) {
    if (before.toString().equals(after.toString())) {
      return this;
    }
    List<Era> longer = new ArrayList<>(eras);
    longer.add(new Era(count, before));
    History full = new History(longer);
    char[] wanted = full.owners(after, count);
    return List.of(NONE, new History(eras.subList(0, Math.max(0, eras.size() - 1))), this).stream()
        .filter(shorter -> Arrays.equals(shorter.owners(after, count), wanted))
        .findFirst()
        .orElse(full);
  }

  /** Returns each slot's owner. */
  char[] owners(Weights weights, int count) {
    if (eras.isEmpty() && weights.toString().isEmpty()) {
      return Slots.evenOwners(count);
    }
    var table =
        new WeightedSlots(eras.stream().mapToInt(era -> era.count).reduce(count, Math::max));
    eras.forEach(era -> table.advance(era.weights, era.count));
    table.advance(weights, count);
    return table.owners();
  }

  @Override
  public String toString() {
    return eras.stream().map(Era::toString).collect(Collectors.joining("/"));
  }
}
