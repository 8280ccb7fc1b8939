package io.stayput.acceptance.soak;

import io.stayput.acceptance.live.Moment;
import io.stayput.acceptance.soak.Fault.Blow;
import io.stayput.acceptance.soak.Fault.Victim;
import io.stayput.acceptance.soak.Trial.Kind;
import io.stayput.acceptance.workload.Feature;
import io.stayput.acceptance.workload.Scenario;
import io.stayput.acceptance.workload.Scenario.Shape;
import io.stayput.acceptance.workload.Trait;
import io.stayput.placement.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Draws a trial from its seed, among those that the plan does not refuse. */
final class Dice {
  static final int RESIZES = 4;

  private static final int MOST_PARTITIONS = 6;
  private static final List<String> MINIMAL_LAYOUTS =
      List.of("slots", "jump", "ring", "rendezvous");
  private static final List<String> LAYOUTS =
      Stream.concat(MINIMAL_LAYOUTS.stream(), Stream.of("maglev", "murmur2", "crc32")).toList();

  private static final List<String> STEPS =
      List.of(
          "Growing the internal topics",
          "Copying moved keys",
          Moment.COPY.step,
          Moment.CUT.step,
          Moment.DRAIN.step,
          Moment.FREEZE.step,
          "Reading the copies back",
          Moment.TOMBSTONE.step,
          "Verifying",
          Moment.RELEASE.step);
  private static final List<String> LIVE_STEPS =
      Stream.of(Moment.COPY, Moment.CUT, Moment.DRAIN, Moment.FREEZE, Moment.RELEASE)
          .map(moment -> moment.step)
          .toList();

  private final SplittableRandom random;
  private final Kind kind;

  /** Whether it only ever grows, and moves keys to new partitions alone. */
  private final boolean gentle;

  private Dice(long seed) {
    random = new SplittableRandom(seed);
    kind = List.of(Kind.values()).get(Math.floorMod(seed, Kind.values().length));
    gentle = !kind.counts() && random.nextInt(3) == 0;
  }

  static Trial roll(long seed) {
    Dice dice = new Dice(seed);
    Scenario scenario = dice.scenario();
    return new Trial(
        seed, dice.kind, scenario, Stream.generate(dice::faults).limit(RESIZES).toList());
  }

  private Scenario scenario() {
    int count = gentle ? 2 : random.nextInt(2, 4);
    String layout =
        random.nextInt(4) == 0
            ? "slots adopt=murmur2:" + count
            : pick(gentle ? MINIMAL_LAYOUTS : LAYOUTS);
    Shape start = Shape.of(layout, count);
    List<Shape> shapes = Stream.iterate(start, this::after).skip(1).limit(RESIZES).toList();
    int inFirstRound = random.nextInt(1, RESIZES);
    Set<Trait> traits = traits();
    return new Scenario(
        start,
        List.of(shapes.subList(0, inFirstRound), shapes.subList(inFirstRound, RESIZES)),
        traits,
        features(traits));
  }

  private Shape after(Shape before) {
    if (gentle) {
      return new Shape(before.layout(), before.partitions() + 1);
    }
    while (true) {
      // A stopped app takes its count from the topic, which cannot shrink.
      // In one partition every reading of a windowed key fits, and the plan would ask for the kind.
      int fewest = !kind.isLive() ? before.partitions() : kind.counts() ? 1 : 2;
      int most = Math.min(MOST_PARTITIONS, before.partitions() + 2);
      Layout layout = random.nextInt(3) == 0 ? Layout.parse(pick(LAYOUTS)) : before.layout();
      Shape next = new Shape(layout, random.nextInt(fewest, most + 1));
      if (!next.equals(before)) {
        return next;
      }
    }
  }

  private Set<Trait> traits() {
    Set<Trait> traits = EnumSet.allOf(Trait.class);
    traits.removeIf(trait -> random.nextInt(5) >= 2);
    if (kind.isLive()) {
      traits.removeAll(
          EnumSet.of(Trait.STREAMS_PROTOCOL, Trait.SOURCE_TABLE, Trait.WIPED, Trait.EXACTLY_ONCE));
      if (kind != Kind.AT_LEAST_ONCE_COUNTS) {
        traits.add(Trait.EXACTLY_ONCE);
      }
    }
    return traits;
  }

  private Set<Feature> features(Set<Trait> traits) {
    Set<Feature> features = EnumSet.allOf(Feature.class);
    features.removeIf(feature -> random.nextInt(5) < 2);
    // An in-memory join store takes no key back, and at-least-once restores aborted copies too.
    boolean joinsMove =
        !traits.contains(Trait.IN_MEMORY) || (gentle && traits.contains(Trait.EXACTLY_ONCE));
    features.removeIf(
        feature ->
            (feature == Feature.EMIT_FINAL && kind.isLive())
                || (feature.isVersioned() && !gentle)
                || (feature == Feature.OUTER_JOIN && !joinsMove));
    features.add(Feature.KEY_VALUE);
    return features;
  }

  /** Each kind of victim at most once, so that two brokers of three always stay up. */
  private List<Fault> faults() {
    List<Victim> victims = new ArrayList<>(List.of(Victim.values()));
    victims.removeIf(
        victim ->
            (victim == Victim.PRODUCER && !kind.counts())
                || (victim == Victim.INSTANCE && !kind.isLive()));
    List<String> steps = new ArrayList<>(STEPS);
    steps.removeIf(step -> !kind.isLive() && LIVE_STEPS.contains(step));
    List<Fault> faults = new ArrayList<>();
    for (int left = random.nextInt(1, victims.size() + 1); left > 0; left--) {
      faults.add(
          fault(
              victims.remove(random.nextInt(victims.size())),
              steps.remove(random.nextInt(steps.size()))));
    }
    faults.sort(Comparator.comparing(fault -> STEPS.indexOf(fault.step())));
    return faults;
  }

  private Fault fault(Victim victim, String step) {
    Blow blow =
        pick(victim == Victim.TOOL ? List.of(Blow.values()) : List.of(Blow.KILL, Blow.FREEZE));
    Duration longest = Patience.LONGEST_FAULT;
    if (blow == Blow.KILL) {
      // Starting again takes several seconds more.
      longest = longest.dividedBy(3);
    } else if (victim == Victim.INSTANCE && kind == Kind.AT_LEAST_ONCE_COUNTS) {
      // One that loses its session overwrites newer state when it wakes, with no resize too.
      longest = Patience.SESSION.dividedBy(2);
    }
    return new Fault(
        victim,
        random.nextInt(Brokers.COUNT),
        blow,
        step,
        Duration.ofMillis(random.nextBoolean() ? 0 : random.nextInt(1, 150)),
        Duration.ofMillis(random.nextLong(500, longest.toMillis())));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
