package io.stayput.resize.audit;

import static java.util.Objects.requireNonNull;

import io.stayput.keys.KeyReader;
import io.stayput.placement.FieldPlacement;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.audit.Audit.Verdict;
import io.stayput.resize.audit.TopicSample.Sighting;
import io.stayput.resize.store.StoreKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Finds the layout that wrote a sample. */
final class Identifier {
  /*
   * A layout fits if every key lies where it puts it, at today's count or at an earlier one. The
   * highest partition with a key left over shows the next earlier count. The fit with the least
   * history wins, if it is the only one and too good to be a coincidence.
   */

  /** A wrong line moves keys, so the bar is high. Eight keys on 12 partitions about clear it. */
  static final double CERTAIN = 1e-6;

  /** A sink's keys are plain, or carry a time window or a session. */
  static final List<StoreKind> RECORD_KEYS =
      List.of(StoreKind.KEY_VALUE, StoreKind.WINDOWED_SUPPRESS, StoreKind.SESSION);

  /** How many keys it takes to tell which layouts are worth trying on all. */
  private static final int PROBE = 5_000;

  private final TopicSample sample;
  private final List<StoreKind> kinds;
  private final Candidates candidates;

  /**
   * What a sample shows.
   *
   * @param fits the one layout that fits, or all that might; or if none does, those that explain
   *     more keys than chance would, best first
   * @param expectedFits whether the layout that was expected explains every key
   */
  record Finding(Verdict verdict, List<Fit> fits, boolean expectedFits) {
    Optional<Fit> fit() {
      return verdict == Verdict.FITS ? Optional.of(fits.get(0)) : Optional.empty();
    }
  }

  /** One way to read the keys, with what it leaves to explain and the layouts that might. */
  private record Trial(StoreKind kind, List<Sighting> evidence, Set<Layout> layouts) {}

  Identifier(TopicSample sample, List<StoreKind> kinds, KeyReader keys) {
    this.sample = sample;
    this.kinds = kinds;
    this.candidates = new Candidates(keys, sample.topic());
  }

  /** Tries every layout, and {@code expected} too, which wins a tie. */
  Finding identify(@Nullable Layout expected) {
    List<Trial> trials = new ArrayList<>();
    List<Fit> all = new ArrayList<>();
    for (StoreKind kind : kinds) {
      List<Sighting> evidence = sample.evidence(kind);
      if (!evidence.isEmpty()) {
        Trial trial = new Trial(kind, evidence, layouts(evidence, expected));
        trials.add(trial);
        possible(trial).forEach(layout -> all.add(fit(layout, kind, evidence)));
      }
    }
    if (trials.isEmpty()) {
      return new Finding(Verdict.CANNOT_TELL, List.of(), true);
    }
    int leastHistory =
        all.stream().filter(Fit::complete).mapToInt(fit -> fit.history().size()).min().orElse(-1);
    List<Fit> best =
        all.stream().filter(fit -> fit.complete() && fit.history().size() == leastHistory).toList();
    if (best.isEmpty()) {
      return new Finding(Verdict.NONE_FITS, closest(trials), false);
    }
    Optional<Fit> asExpected =
        all.stream().filter(fit -> fit.complete() && fit.layout().equals(expected)).findFirst();
    best = asExpected.filter(best::contains).map(List::of).orElse(best);
    boolean certain = best.size() == 1 && best.get(0).chance() < CERTAIN;
    return new Finding(
        certain ? Verdict.FITS : Verdict.CANNOT_TELL,
        best,
        certain ? best.get(0).layout().equals(expected) : asExpected.isPresent());
  }

  private Set<Layout> layouts(List<Sighting> evidence, @Nullable Layout expected) {
    Set<Layout> layouts = new LinkedHashSet<>(candidates.at(sample.partitions(), evidence));
    // The topic may have been grown since, or its writers may use only some of it.
    Candidates.countsAbove(Math.max(top(evidence), 1), sample.partitions())
        .forEach(count -> layouts.addAll(candidates.at(count, evidence)));
    if (expected != null) {
      layouts.add(expected);
    }
    return layouts;
  }

  /**
   * The layouts that may explain every key. Unless the topic has records beyond it, the highest
   * partition in the sample has no history, so one of its keys is enough to rule a layout out.
   */
  private Stream<Layout> possible(Trial trial) {
    int top = top(trial.evidence());
    List<Sighting> highest = inPartition(trial.evidence(), top);
    boolean mayBeHistory = sample.firstBeyond(top + 1).isPresent();
    return trial.layouts().stream().filter(layout -> mayBeHistory || explainsAll(layout, highest));
  }

  private Fit fit(Layout layout, StoreKind kind, List<Sighting> evidence) {
    Map<Boolean, List<Sighting>> split = split(evidence, layout);
    List<Sighting> explained = requireNonNull(split.get(true));
    List<Sighting> left = requireNonNull(split.get(false));
    int count = layout.partitions().orElseThrow();
    List<Fit.Era> history = new ArrayList<>();
    for (int later = count; !left.isEmpty(); ) {
      Fit.Era era = era(layout, later, left).orElse(null);
      if (era == null) {
        break;
      }
      history.add(era);
      later = era.layout().partitions().orElseThrow();
      left = requireNonNull(split(left, era.layout()).get(false));
    }
    // In the older partitions, a key has more than one way to fit.
    int added = history.isEmpty() ? 0 : history.get(0).layout().partitions().orElseThrow();
    long proof = independent(explained.stream().filter(seen -> seen.partition() >= added), layout);
    return new Fit(layout, kind, explained, history, left, chance(count, proof));
  }

  /** Keys with the same fields must share a partition, so together they are one piece of proof. */
  private long independent(Stream<Sighting> sightings, Layout layout) {
    return candidates.placement(layout) instanceof FieldPlacement byFields
        ? sightings.map(seen -> Bytes.wrap(byFields.fieldsOf(seen.key().get()))).distinct().count()
        : sightings.count();
  }

  private Optional<Fit.Era> era(Layout layout, int later, List<Sighting> left) {
    int top = top(left);
    List<Sighting> highest = inPartition(left, top);
    for (int count : Candidates.countsAbove(top, later).toArray()) {
      OptionalLong grown = sample.firstBeyond(count);
      for (Layout earlier : Candidates.earlier(layout, count)) {
        if (grown.isPresent() && explainsAll(earlier, highest)) {
          List<Sighting> sightings = requireNonNull(split(left, earlier).get(true));
          Duration overlap = Duration.ofMillis(Fit.newest(sightings) - grown.getAsLong());
          // A few strays fit some count by luck: they are history only if they are old.
          if (overlap.toMillis() <= 0 || chance(count, sightings.size()) < CERTAIN) {
            return Optional.of(new Fit.Era(earlier, sightings, overlap));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** The layout that explains the most keys, then the one that explains most of the rest. */
  private List<Fit> closest(List<Trial> trials) {
    List<Fit> firsts = trials.stream().map(this::closest).toList();
    Fit next = Collections.max(firsts, Comparator.comparingInt(fit -> fit.explained().size()));
    Set<Layout> layouts = trials.get(firsts.indexOf(next)).layouts();
    List<Fit> writers = new ArrayList<>();
    while (beatsChance(next)) {
      writers.add(next);
      next = closest(new Trial(next.kind(), next.unexplained(), layouts));
    }
    return writers;
  }

  private Fit closest(Trial trial) {
    List<Sighting> evidence = trial.evidence();
    int stride = evidence.size() / PROBE + 1;
    List<Sighting> probe =
        IntStream.range(0, evidence.size() / stride)
            .mapToObj(it -> evidence.get(it * stride))
            .toList();
    Map<Layout, Long> hits = hits(trial.layouts(), probe);
    long most = Collections.max(hits.values());
    hits.values().removeIf(count -> 2 * count < most);
    Layout best =
        Collections.max(hits(hits.keySet(), evidence).entrySet(), Map.Entry.comparingByValue())
            .getKey();
    return fit(best, trial.kind(), evidence);
  }

  private Map<Layout, Long> hits(Set<Layout> layouts, List<Sighting> sightings) {
    Map<Layout, Long> hits = new LinkedHashMap<>();
    for (Layout layout : layouts) {
      Placement placement = candidates.placement(layout);
      hits.put(layout, sightings.stream().filter(seen -> seen.fits(placement)).count());
    }
    return hits;
  }

  /** Chernoff's bound on explaining this many keys, when each fits one time in {@code count}. */
  private boolean beatsChance(Fit fit) {
    double hits = fit.explained().size();
    double misses =
        fit.unexplained().size()
            + fit.history().stream().mapToDouble(era -> era.sightings().size()).sum();
    double luck = (hits + misses) / fit.count();
    double surprise =
        hits * Math.log(hits / luck)
            + (misses == 0 ? 0 : misses * Math.log(misses / (hits + misses - luck)));
    return hits > 1.2 * luck && tries(fit.count()) * Math.exp(-surprise) < CERTAIN;
  }

  private double chance(int count, long keys) {
    return Math.min(1, tries(count) * Math.pow(count, (double) -keys));
  }

  private double tries(int count) {
    return kinds.size() * Candidates.number(count);
  }

  private Map<Boolean, List<Sighting>> split(List<Sighting> sightings, Layout layout) {
    Placement placement = candidates.placement(layout);
    return sightings.stream().collect(Collectors.partitioningBy(seen -> seen.fits(placement)));
  }

  private boolean explainsAll(Layout layout, List<Sighting> sightings) {
    Placement placement = candidates.placement(layout);
    return sightings.stream().allMatch(seen -> seen.fits(placement));
  }

  private static List<Sighting> inPartition(List<Sighting> sightings, int partition) {
    return sightings.stream().filter(seen -> seen.partition() == partition).toList();
  }

  private static int top(List<Sighting> sightings) {
    return sightings.stream().mapToInt(Sighting::partition).max().orElse(0);
  }
}
