package io.stayput.control;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The control records that stand by themselves, whatever their order. Immutable. */
final class Facts {
  static final Facts NONE = new Facts(Map.of(), Map.of(), Map.of(), Map.of(), Map.of());

  // Each by its record's key, without the prefix.
  final Map<String, RecordedLayout> layouts;
  final Map<String, Cut> cuts;
  final Map<String, Reroute> reroutes;
  final Map<String, AppCounts> counts;
  final Map<String, Long> freezes;

  private Facts(
      Map<String, RecordedLayout> layouts,
      Map<String, Cut> cuts,
      Map<String, Reroute> reroutes,
      Map<String, AppCounts> counts,
      Map<String, Long> freezes) {
    this.layouts = layouts;
    this.cuts = cuts;
    this.reroutes = reroutes;
    this.counts = counts;
    this.freezes = freezes;
  }

  /** These very facts, if the record is of another kind. */
  Facts after(ControlRecord record) {
    if (Stream.of(
            RecordedLayout.PREFIX,
            Cut.PREFIX,
            Reroute.PREFIX,
            AppCounts.PREFIX,
            Signal.FREEZE_PREFIX)
        .noneMatch(record.key()::startsWith)) {
      return this;
    }
    return new Facts(
        with(layouts, RecordedLayout.PREFIX, record, RecordedLayout::of),
        with(cuts, Cut.PREFIX, record, Cut::of),
        with(reroutes, Reroute.PREFIX, record, Reroute::of),
        with(counts, AppCounts.PREFIX, record, AppCounts::of),
        with(freezes, Signal.FREEZE_PREFIX, record, freeze -> freeze.number("assignment")));
  }

  private static <V> Map<String, V> with(
      Map<String, V> known, String prefix, ControlRecord record, Function<ControlRecord, V> read) {
    if (!record.key().startsWith(prefix)) {
      return known;
    }
    Map<String, V> next = new HashMap<>(known);
    next.compute(
        record.key().substring(prefix.length()),
        (key, old) -> record.isRemoval() ? null : read.apply(record));
    return next;
  }
}
