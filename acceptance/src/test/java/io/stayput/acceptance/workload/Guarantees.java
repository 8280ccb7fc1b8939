package io.stayput.acceptance.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.stayput.acceptance.workload.Feature.Results;
import io.stayput.acceptance.workload.Outcome.Result;
import io.stayput.acceptance.workload.Outcome.Snapshot;
import io.stayput.placement.Placement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What every resize promises. Each check returns the violations that it finds. */
public final class Guarantees {
  /** A broken promise, about one key of one feature. */
  public record Violation(String guarantee, Feature feature, String detail) {}

  private Guarantees() {}

  /** Fails with a few examples for each guarantee and feature that the run has broken. */
  public static void assertAll(Outcome run, Outcome control) {
    Map<String, List<String>> broken =
        Stream.of(
                inOrder(run),
                nothingLost(run),
                nothingRepeated(run),
                oneOwnerPerKey(run),
                sameStores(run, control),
                sameResults(run, control))
            .flatMap(List::stream)
            .collect(
                groupingBy(
                    v -> v.guarantee() + ", " + v.feature(),
                    TreeMap::new,
                    mapping(Violation::detail, toList())));
    if (!broken.isEmpty()) {
      StringBuilder message = new StringBuilder(run.scenario().toString());
      broken.forEach(
          (what, details) -> {
            message.append("\n").append(what).append(": ").append(details.size()).append(" times");
            details.stream().limit(2).forEach(detail -> message.append("\n    ").append(detail));
          });
      throw new AssertionError(message.toString());
    }
  }

  /** Repeats aside, each key's events were processed in the order in which they were sent. */
  public static List<Violation> inOrder(Outcome run) {
    return checkSequences(
        run,
        "in order",
        (seen, sent) ->
            List.copyOf(new LinkedHashSet<>(seen)).equals(List.copyOf(new TreeSet<>(seen))));
  }

  public static List<Violation> nothingLost(Outcome run) {
    return checkSequences(
        run,
        "nothing lost",
        (seen, sent) -> IntStream.rangeClosed(1, sent).allMatch(seen::contains));
  }

  /** Holds under exactly-once, and under at-least-once as long as nothing crashes. */
  public static List<Violation> nothingRepeated(Outcome run) {
    return checkSequences(
        run, "nothing repeated", (seen, sent) -> new HashSet<>(seen).size() == seen.size());
  }

  /** Each store holds a key only in the task that the layout names. */
  public static List<Violation> oneOwnerPerKey(Outcome run) {
    List<Violation> violations = new ArrayList<>();
    for (Snapshot snapshot : run.snapshots()) {
      Placement placement = snapshot.shape().placement();
      snapshot.entries().stream()
          .filter(entry -> entry.partition() != placement.partition(entry.key().getBytes(UTF_8)))
          // An in-memory join store restores no tombstones: what it gave away stays, never read,
          // until it expires.
          .filter(entry -> !isInMemoryJoinStore(run, entry))
          .map(e -> new Violation("one owner per key", e.feature(), snapshot.shape() + ": " + e))
          .forEach(violations::add);
    }
    return violations;
  }

  /** After each round, and after each restart, the keys' owners hold what the control's held. */
  public static List<Violation> sameStores(Outcome run, Outcome control) {
    List<Violation> violations = new ArrayList<>();
    for (Snapshot snapshot : run.snapshots()) {
      Snapshot expected =
          control.snapshots().stream()
              .filter(s -> s.round() == snapshot.round())
              .findFirst()
              .orElseThrow();
      String when = "round " + snapshot.round() + ", " + snapshot.shape() + ": ";
      for (Feature feature : run.scenario().features()) {
        differences(ownedEntries(snapshot, feature), ownedEntries(expected, feature))
            .forEach(d -> violations.add(new Violation("same stores", feature, when + d)));
      }
    }
    return violations;
  }

  /** Each key's results are the control's, as far as two runs of its feature ever agree. */
  public static List<Violation> sameResults(Outcome run, Outcome control) {
    boolean cached = run.scenario().has(Trait.CACHED) || control.scenario().has(Trait.CACHED);
    List<Violation> violations = new ArrayList<>();
    for (Feature feature : run.scenario().features()) {
      Results kind =
          cached && feature.results == Results.UPDATES ? Results.LATEST : feature.results;
      differences(results(run, feature, kind), results(control, feature, kind))
          .forEach(detail -> violations.add(new Violation("same results", feature, detail)));
    }
    return violations;
  }

  private interface SequenceCheck {
    boolean holds(List<Integer> seen, int sent);
  }

  private static List<Violation> checkSequences(Outcome run, String name, SequenceCheck check) {
    Map<String, List<Integer>> sequences =
        byKey(run, Feature.KEY_VALUE, result -> Integer.valueOf(result.value().split(" ", 2)[0]));
    List<Violation> violations = new ArrayList<>();
    run.eventCounts()
        .forEach(
            (key, sent) -> {
              List<Integer> seen = sequences.getOrDefault(key, List.of());
              if (!check.holds(seen, sent)) {
                String detail = key + " got " + sent + " events and processed " + seen;
                violations.add(new Violation(name, Feature.KEY_VALUE, detail));
              }
            });
    return violations;
  }

  private static boolean isInMemoryJoinStore(Outcome run, StoreContents.Entry entry) {
    return run.scenario().has(Trait.IN_MEMORY)
        && entry.feature() == Feature.OUTER_JOIN
        && !entry.store().contains("shared");
  }

  private static Map<String, List<String>> ownedEntries(Snapshot snapshot, Feature feature) {
    Placement placement = snapshot.shape().placement();
    Map<String, List<String>> contents =
        snapshot.entries().stream()
            .filter(entry -> entry.feature() == feature)
            .filter(entry -> entry.partition() == placement.partition(entry.key().getBytes(UTF_8)))
            .collect(
                groupingBy(
                    entry -> entry.store() + " " + entry.key(),
                    mapping(StoreContents.Entry::content, toList())));
    contents.replaceAll((key, entries) -> entries.stream().sorted().toList());
    return contents;
  }

  private static Map<String, List<String>> results(Outcome run, Feature feature, Results kind) {
    if (kind == Results.LATEST) {
      Map<String, List<String>> latest =
          byKey(run, feature, result -> String.valueOf(result.value()));
      latest.replaceAll((key, values) -> values.subList(values.size() - 1, values.size()));
      latest.values().removeIf(List.of("null")::equals);
      return latest;
    }
    Map<String, List<String>> all = byKey(run, feature, r -> r.value() + " @" + r.timestamp());
    if (kind == Results.ANY_ORDER) {
      all.replaceAll((key, values) -> values.stream().sorted().toList());
    }
    return all;
  }

  private static <T> Map<String, List<T>> byKey(
      Outcome run, Feature feature, Function<Result, T> value) {
    return run.results().stream()
        .filter(result -> result.feature() == feature)
        .collect(groupingBy(Result::key, mapping(value, toList())));
  }

  private static List<String> differences(
      Map<String, List<String>> actual, Map<String, List<String>> expected) {
    Set<String> keys = new TreeSet<>(actual.keySet());
    keys.addAll(expected.keySet());
    List<String> differences = new ArrayList<>();
    for (String key : keys) {
      List<String> has = actual.getOrDefault(key, List.of());
      List<String> wants = expected.getOrDefault(key, List.of());
      if (!has.equals(wants)) {
        int same = 0;
        while (same < has.size() && same < wants.size() && has.get(same).equals(wants.get(same))) {
          same++;
        }
        differences.add(
            String.format(
                "%s: after %d equal items come %s, but in the control %s",
                key,
                same,
                has.stream().skip(same).limit(2).toList(),
                wants.stream().skip(same).limit(2).toList()));
      }
    }
    return differences;
  }
}
