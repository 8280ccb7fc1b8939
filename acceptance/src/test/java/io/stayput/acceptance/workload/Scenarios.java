package io.stayput.acceptance.workload;

import static io.stayput.acceptance.workload.Trait.CACHED;
import static io.stayput.acceptance.workload.Trait.EXACTLY_ONCE;
import static io.stayput.acceptance.workload.Trait.HEADER_STORES;
import static io.stayput.acceptance.workload.Trait.IN_MEMORY;
import static io.stayput.acceptance.workload.Trait.SOURCE_TABLE;
import static io.stayput.acceptance.workload.Trait.STANDBYS;
import static io.stayput.acceptance.workload.Trait.STREAMS_PROTOCOL;
import static io.stayput.acceptance.workload.Trait.TWO_THREADS;
import static io.stayput.acceptance.workload.Trait.WIPED;

import java.util.List;

/**
 * The scenarios that every procedure should pass. Those in which keys move between old partitions
 * have no versioned store, which a resize refuses there.
 */
public final class Scenarios {
  public static final Scenario PLAIN = Scenario.from("jump", 2).then(3).then(4);

  private static final String ADOPTED = "slots adopt=murmur2:2";

  private Scenarios() {}

  /** With {@link #PLAIN}, these have every trait and every kind of layout at least once. */
  public static List<Scenario> everyTraitOnce() {
    return List.of(
        Scenario.from("murmur2", 2, CACHED, EXACTLY_ONCE, STREAMS_PROTOCOL)
            .then(3)
            .then(4)
            .without(Feature::isVersioned),
        Scenario.from(ADOPTED, 2, IN_MEMORY, STANDBYS, SOURCE_TABLE).then(3, 4).then(5),
        Scenario.from("murmur2", 2, HEADER_STORES, TWO_THREADS, WIPED)
            .thenTo("ring", 2)
            .then(3)
            .without(Feature::isVersioned));
  }

  public static List<Scenario> moreCombinations() {
    return List.of(
        Scenario.from("murmur2", 2, STANDBYS, EXACTLY_ONCE, CACHED).thenTo(ADOPTED, 3).then(4),
        Scenario.from("slots", 2, WIPED, SOURCE_TABLE, EXACTLY_ONCE).then(3).then(4, 5),
        Scenario.from("ring", 2, HEADER_STORES, CACHED, SOURCE_TABLE).then(3).then(4),
        Scenario.from("jump", 3, IN_MEMORY, CACHED, HEADER_STORES, STREAMS_PROTOCOL, TWO_THREADS)
            .then(4)
            .then(6),
        Scenario.from("murmur2", 2, IN_MEMORY, EXACTLY_ONCE).then(4).then(8),
        Scenario.from("murmur2", 3, IN_MEMORY, CACHED, SOURCE_TABLE, WIPED)
            .then(5)
            .then()
            .without(Feature::isVersioned),
        Scenario.from("murmur2", 2, STANDBYS, SOURCE_TABLE)
            .then(3, 4)
            .thenTo("jump", 4)
            .without(Feature::isVersioned));
  }
}
