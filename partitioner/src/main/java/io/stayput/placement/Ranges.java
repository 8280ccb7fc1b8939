package io.stayput.placement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Disjoint ranges with a value each, written {@code FIRST-LAST:VALUE,ONE:VALUE}. Immutable. */
final class Ranges {
  static final Ranges NONE = new Ranges(List.of());

  static final class Range {
    final int first;
    final int last;
    final int value;

    Range(int first, int last, int value) {
      this.first = first;
      this.last = last;
      this.value = value;
    }

    int size() {
      return last - first + 1;
    }
  }

  private final List<Range> ranges;

  private Ranges(List<Range> ranges) {
    this.ranges = ranges;
  }

  /** {@code noun} is what the ranges are of; there are {@code size} of those. */
  static Ranges parse(String text, String noun, int size, ToIntFunction<String> value) {
    List<Range> ranges = new ArrayList<>();
    for (String entry : text.split(",", -1)) {
      String[] parts = entry.split(":", -1);
      if (parts.length != 2) {
        throw Syntax.refusal(
            "'%s' must be a %s or a range of them, a colon and a value", entry, noun);
      }
      String[] ends = parts[0].split("-", 2);
      int first = Syntax.number("a " + noun, ends[0], 0, size - 1);
      int last = Syntax.number("a range's last " + noun, ends[ends.length - 1], first, size - 1);
      ranges.add(new Range(first, last, value.applyAsInt(parts[1])));
    }
    return of(ranges, noun);
  }

  /** Sorts the ranges, and joins neighbours of equal value. */
  static Ranges of(List<Range> unsorted, String noun) {
    List<Range> sorted = new ArrayList<>(unsorted);
    sorted.sort(Comparator.comparingInt(range -> range.first));
    List<Range> joined = new ArrayList<>();
    for (Range range : sorted) {
      Range before = joined.isEmpty() ? null : joined.get(joined.size() - 1);
      if (before != null && range.first <= before.last) {
        throw Syntax.refusal("%s %s is given twice", noun, range.first);
      }
      if (before != null && range.first == before.last + 1 && range.value == before.value) {
        joined.set(joined.size() - 1, new Range(before.first, range.last, range.value));
      } else {
        joined.add(range);
      }
    }
    return new Ranges(List.copyOf(joined));
  }

  List<Range> all() {
    return ranges;
  }

  Ranges withValues(IntPredicate kept) {
    return new Ranges(
        ranges.stream()
            .filter(range -> kept.test(range.value))
            .collect(Collectors.toUnmodifiableList()));
  }

  int valueAt(int index, int otherwise) {
    int low = 0;
    int high = ranges.size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      Range range = ranges.get(middle);
      if (index < range.first) {
        high = middle - 1;
      } else if (index > range.last) {
        low = middle + 1;
      } else {
        return range.value;
      }
    }
    return otherwise;
  }

  String text(IntFunction<String> value) {
    return ranges.stream()
        .map(it -> it.first + (it.size() == 1 ? "" : "-" + it.last) + ":" + value.apply(it.value))
        .collect(Collectors.joining(","));
  }
}
