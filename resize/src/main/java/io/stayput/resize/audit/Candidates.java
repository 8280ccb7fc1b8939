package io.stayput.resize.audit;

import io.stayput.control.Placements;
import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.audit.TopicSample.Sighting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;

/** The layouts that may have written a topic, each with {@code partitions=N}. */
final class Candidates {
  /** How many partitions above the highest occupied one may be empty by chance. */
  private static final int EMPTY_BY_CHANCE = 4;

  private static final int PROBE = 500;
  private static final long ADOPTING =
      Layout.algorithms().stream().map(Layout::parse).filter(Layout::canAdopt).count();
  private static final List<Layout> FORMULAS =
      Layout.formulas().stream().map(Layout::parse).toList();
  private static final Pattern ADOPT = Pattern.compile(" adopt=(\\w+):(\\d+)");

  private final Placements placements;
  private final String topic;

  Candidates(KeyReader keys, String topic) {
    this.placements = new Placements(keys);
    this.topic = topic;
  }

  /** The counts below {@code limit} that may have put nothing beyond partition {@code top}. */
  static IntStream countsAbove(int top, int limit) {
    return IntStream.range(top + 1, Math.min(limit, top + 2 + EMPTY_BY_CHANCE));
  }

  /** About how many layouts {@link #at} stands for, before it rules any out. */
  static double number(int count) {
    return Layout.algorithms().size() + ADOPTING * Layout.formulas().size() * (count - 1.0);
  }

  static boolean isFormula(Layout layout) {
    return Layout.formulas().contains(layout.withoutPartitions().toString());
  }

  /** Every algorithm, and every adoption that the evidence does not rule out at a glance. */
  List<Layout> at(int count, List<Sighting> evidence) {
    List<Layout> plain =
        Layout.algorithms().stream()
            .flatMap(name -> valid(() -> Layout.parse(name).withPartitions(count)))
            .toList();
    List<Layout> all = new ArrayList<>(plain);
    List<Sighting> lowestFirst =
        evidence.stream().sorted(Comparator.comparingInt(Sighting::partition)).toList();
    for (int adopted = 1; adopted < count; adopted++) {
      int old = adopted;
      for (Layout formula : FORMULAS) {
        if (mayBeAdopted(formula, old, lowestFirst)) {
          plain.forEach(layout -> valid(() -> layout.adopting(formula, old)).forEach(all::add));
        }
      }
    }
    return all;
  }

  /**
   * An adopted topic has the formula's keys in the formula's partitions. Checking that first saves
   * building a table for each count. The formula's own older history may lie among them, but not in
   * the highest of those partitions.
   */
  private static boolean mayBeAdopted(Layout formula, int count, List<Sighting> lowestFirst) {
    int search =
        Collections.binarySearch(
            lowestFirst,
            new Sighting(Bytes.wrap(Bytes.EMPTY), count, 0, 0, false),
            (seen, limit) -> seen.partition() < limit.partition() ? -1 : 1);
    int end = -search - 1;
    if (end == 0) {
      return count == 1;
    }
    int highest = lowestFirst.get(end - 1).partition();
    List<Sighting> probe =
        lowestFirst.subList(Math.max(0, end - PROBE), end).stream()
            .filter(seen -> seen.partition() == highest)
            .toList();
    Placement placement = formula.placement(count);
    return 2 * probe.stream().filter(seen -> seen.fits(placement)).count() > probe.size();
  }

  /** What may have placed a topic's history, when it had {@code count} partitions. */
  static List<Layout> earlier(Layout layout, int count) {
    Stream<Layout> beforeAdoption =
        adoptedFormula(layout).stream()
            .filter(formula -> count <= formula.partitions().orElseThrow())
            .map(formula -> formula.withPartitions(count));
    return Stream.concat(beforeAdoption, valid(() -> layout.withPartitions(count))).toList();
  }

  /** The formula that a layout adopts, at the count that it was adopted at. */
  static Optional<Layout> adoptedFormula(Layout layout) {
    return ADOPT
        .matcher(layout.toString())
        .results()
        .findFirst()
        .map(it -> Layout.parse(it.group(1)).withPartitions(Integer.parseInt(it.group(2))));
  }

  Placement placement(Layout layout) {
    return placements.of(layout, topic);
  }

  /** The parser knows which algorithms take which options and counts. */
  private static Stream<Layout> valid(Supplier<Layout> layout) {
    try {
      return Stream.of(layout.get());
    } catch (IllegalArgumentException refused) {
      return Stream.empty();
    }
  }
}
