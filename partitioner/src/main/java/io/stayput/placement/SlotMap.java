package io.stayput.placement;

import io.stayput.placement.Ranges.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The value of {@code map=}: slots with the partition that owns them at every count. */
final class SlotMap {
  static final SlotMap NONE = new SlotMap(Ranges.NONE);

  private static final String NOUN = "slot";

  private final Ranges ranges;

  private SlotMap(Ranges ranges) {
    this.ranges = ranges;
  }

  static SlotMap parse(String text, int slots) {
    return new SlotMap(
        Ranges.parse(
            text,
            NOUN,
            slots,
            owner -> Syntax.number("a partition", owner, 0, Algorithm.MAX_PARTITIONS - 1)));
  }

  /** Redis has no rule for the slots that a map leaves out. */
  SlotMap requireAll(int slots) {
    for (int slot = 0; slot < slots; slot++) {
      if (ranges.valueAt(slot, -1) < 0) {
        throw Syntax.refusal("the map must cover slots 0 to %s, but lacks %s", slots - 1, slot);
      }
    }
    return this;
  }

  /** Returns how many partitions it takes to have all that are named. */
  int partitionsNeeded() {
    return ranges.all().stream().mapToInt(range -> range.value + 1).max().orElse(0);
  }

  SlotMap below(int partitions) {
    return new SlotMap(ranges.withValues(owner -> owner < partitions));
  }

  SlotMap with(Map<Integer, Integer> ownerBySlot) {
    Map<Integer, Integer> all = new TreeMap<>(ownerBySlot);
    for (Range range : ranges.all()) {
      for (int slot = range.first; slot <= range.last; slot++) {
        all.putIfAbsent(slot, range.value);
      }
    }
    List<Range> single = new ArrayList<>();
    all.forEach((slot, owner) -> single.add(new Range(slot, slot, owner)));
    return new SlotMap(Ranges.of(single, NOUN));
  }

  char[] overwrite(char[] owners) {
    ranges.all().forEach(it -> Arrays.fill(owners, it.first, it.last + 1, (char) it.value));
    return owners;
  }

  @Override
  public String toString() {
    return ranges.text(String::valueOf);
  }
}
