package io.stayput.app.cli;

import io.stayput.placement.Layout;
import io.stayput.resize.Movement;
import io.stayput.resize.Plan;
import io.stayput.resize.ResizeResult;
import io.stayput.resize.Status;
import io.stayput.resize.StoreMove;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Plans and results of a resize, for people. */
final class ResizeText {
  static final String INEXACT =
      "With --accept-inexact, the state may differ from that of an app never resized.";

  private ResizeText() {}

  static void print(Plan plan, PrintWriter out) {
    out.printf(
        "%nPlan: from '%s' to '%s'%s.%n%n", plan.from(), plan.to(), plan.live() ? ", live" : "");
    Table topics = new Table("Topic", "Role", "Partitions now", "After");
    plan.topics()
        .forEach(
            topic ->
                topics.row(
                    topic.topic(),
                    topic.role(),
                    Figures.count(topic.from()),
                    Figures.count(topic.to())));
    topics.print(out);
    printStores(plan.stores(), plan.total(), plan.from(), plan.to(), out);
    printList("You must see to this:", plan.duties(), out);
    printList("Good to know:", plan.notes(), out);
    out.println();
  }

  static void print(ResizeResult result, boolean inexactAccepted, PrintWriter out) {
    if (result.steps().isEmpty()) {
      out.printf(
          "The resize from '%s' to '%s' was finished before. Nothing has changed.%n",
          result.from(), result.to());
    } else {
      out.printf(
          "Resized from '%s' to '%s' in %s (%s).%n",
          result.from(), result.to(), Figures.seconds(result.elapsed()), steps(result));
    }
    printStores(result.stores(), result.total(), result.from(), result.to(), out);
    if (inexactAccepted) {
      out.printf("%n%s%n", INEXACT);
    } else if (!result.stores().isEmpty()) {
      out.printf(
          "%nVerified: each entry lies in its owner's partition only, and the live entries equal those before%s."
              + "%nTasks that keep their local state restore %s copies and %s tombstones.%n",
          result.stores().stream()
                  .anyMatch(store -> Set.of("window", "session").contains(store.kind()))
              ? ", unless retention removed some between two runs"
              : "",
          Figures.count(result.total().movedRecords()),
          Figures.count(result.total().movedKeys()));
    }
    printList("You must see to this:", result.duties(), out);
  }

  static void printAbort(Status status, PrintWriter out) {
    String topics = String.join(", ", status.topics());
    if (status.finished()) {
      out.printf(
          "Aborted. %s keeps the layout '%s'; partitions that were added stay unused.%n",
          topics, status.from());
    } else {
      out.printf(
          "%s can go back to '%s'. Nothing has changed. Add --execute to do it.%n",
          topics, status.from());
    }
  }

  private static String steps(ResizeResult result) {
    Map<String, Duration> phases = new LinkedHashMap<>();
    result.steps().forEach(step -> phases.merge(step.phase(), step.duration(), Duration::plus));
    return phases.entrySet().stream()
        .map(phase -> phase.getKey() + " " + Figures.seconds(phase.getValue()))
        .collect(Collectors.joining(", "));
  }

  private static void printStores(
      List<StoreMove> stores, Movement total, String from, String to, PrintWriter out) {
    if (stores.isEmpty()) {
      return;
    }
    int before = Layout.parse(from).partitions().orElseThrow();
    int after = Layout.parse(to).partitions().orElseThrow();
    String minimum = Figures.percent(Math.abs(after - before), Math.max(after, before));
    Table table =
        new Table(
            "Store", "Kind", "Keys", "Moved", "Share", "Minimum", "Records", "Bytes", "Max/mean");
    stores.forEach(
        store ->
            row(
                table,
                store.topic(),
                store.kind(),
                store.movement(),
                minimum,
                balance(store, after)));
    if (stores.size() > 1) {
      row(table, "all", "", total, minimum, "");
    }
    out.println();
    table.print(out);
  }

  private static void row(
      Table table, String name, String kind, Movement moved, String minimum, String balance) {
    table.row(
        name,
        kind,
        Figures.count(moved.keys()),
        Figures.count(moved.movedKeys()),
        Figures.percent(moved.movedKeys(), moved.keys()),
        minimum,
        Figures.count(moved.movedRecords()),
        Figures.bytes(moved.movedBytes()),
        balance);
  }

  /** The fullest partition's keys afterwards, over the mean. */
  private static String balance(StoreMove store, int partitions) {
    return store.flows().stream()
        .collect(
            Collectors.groupingBy(StoreMove.Flow::to, Collectors.summingLong(StoreMove.Flow::keys)))
        .values()
        .stream()
        .max(Long::compare)
        .map(most -> Figures.ratio((double) most * partitions / store.movement().keys()))
        .orElse("-");
  }

  private static void printList(String heading, List<String> items, PrintWriter out) {
    if (!items.isEmpty()) {
      out.printf("%n%s%n", heading);
      items.forEach(item -> out.println("- " + item));
    }
  }
}
