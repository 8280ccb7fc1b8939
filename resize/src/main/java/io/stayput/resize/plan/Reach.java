package io.stayput.resize.plan;

import io.stayput.control.InternalTopics;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.cluster.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out which of one app's internal topics follow the resized inputs. */
final class Reach {
  private final Application app;
  private final ResizeRequest request;
  private final ToIntFunction<String> partitions;
  private final int count;
  private final NavigableSet<String> repartitions = new TreeSet<>();
  private final NavigableMap<String, Scope.Lineage> changelogs = new TreeMap<>();

  /**
   * Refuses an app that reads a co-partitioned topic that is left out.
   *
   * @param partitions how many partitions each topic uses before the resize
   * @param count how many the resized inputs use
   */
  Reach(Application app, ResizeRequest request, ToIntFunction<String> partitions, int count) {
    this.app = app;
    this.request = request;
    this.partitions = partitions;
    this.count = count;
    if (app.topology().isEmpty()) {
      byCounts();
    } else {
      byTopology();
    }
  }

  /** A task's topics all have one count, so those with another cannot be involved. */
  private void byCounts() {
    List<String> leftOut = leftOut(app.inputs()).stream().filter(this::hasCount).toList();
    if (!leftOut.isEmpty() && !app.internalTopics().isEmpty()) {
      throw new Refusal(
          "%s also reads %s, with the same %d partitions. If they are joined they must be resized"
              + " together: add --topic for each. If not, show it with --topology FILE, the output"
              + " of Topology.describe().",
          app.id(), Names.some(leftOut), count);
    }
    app.changelogs().forEach(this::refuseIfLeftBehind);
    if (!Collections.disjoint(request.hints().keptTopics(), app.repartitions())) {
      throw new Refusal(
          "The cluster cannot tell which stores of %s lie behind a kept topic. Add --topology FILE,"
              + " the output of Topology.describe().",
          app.id());
    }
    app.repartitions().stream().filter(this::hasCount).forEach(repartitions::add);
    Scope.Lineage lineage = repartitions.isEmpty() ? Scope.Lineage.INPUT : Scope.Lineage.EITHER;
    app.changelogs().stream()
        .filter(this::hasCount)
        .forEach(topic -> changelogs.put(topic, lineage));
  }

  private void refuseIfLeftBehind(String changelog) {
    int own = partitions.applyAsInt(changelog);
    if (own < count
        && Stream.concat(app.inputs().stream(), app.repartitions().stream())
            .noneMatch(source -> partitions.applyAsInt(source) == own)) {
      throw new Refusal(
          "%s has %d partitions, but no topic that %s reads has. If its input was grown by hand,"
              + " state the old count, as in --layout 'murmur2 partitions=%d'. If the store is"
              + " retired, show it with --topology FILE, the output of Topology.describe().",
          changelog, own, app.id(), own);
    }
  }

  private void byTopology() {
    Set<Subtopology> resized = new HashSet<>();
    for (int before = -1; before != resized.size(); ) {
      before = resized.size();
      app.topology().stream().filter(part -> follows(part, resized)).toList().forEach(resized::add);
    }
    for (Subtopology part : resized) {
      boolean alone =
          part.stores().isEmpty() && Collections.disjoint(part.sinks(), app.repartitions());
      if (!alone && !leftOut(part.sources()).isEmpty()) {
        throw new Refusal(
            "%s reads %s in the same tasks as a resized topic, so they must be resized together."
                + " Add --topic for each.",
            app.id(), Names.some(leftOut(part.sources())));
      }
      for (String topic : part.sources()) {
        if (request.hints().keptTopics().contains(topic)) {
          throw new Refusal(
              "%s cannot be kept: %s reads it in the same tasks as a resized topic. Change its count"
                  + " in the app's code along with this resize.",
              topic, app.id());
        }
        if (app.repartitions().contains(topic)) {
          repartitions.add(topic);
        }
      }
      Scope.Lineage lineage =
          readsResizedInput(part) ? Scope.Lineage.INPUT : Scope.Lineage.INTERNAL;
      part.stores().keySet().stream()
          .map(store -> InternalTopics.changelog(app.id(), store))
          .filter(app.changelogs()::contains)
          .forEach(topic -> changelogs.put(topic, lineage));
    }
  }

  /** Kafka sizes a repartition topic by the input it is joined with, or else by what feeds it. */
  private boolean follows(Subtopology part, Set<Subtopology> resized) {
    if (readsResizedInput(part)) {
      return true;
    }
    return leftOut(part.sources()).isEmpty()
        && part.sources().stream()
            .allMatch(topic -> hasCount(topic) && !request.hints().keptTopics().contains(topic))
        && resized.stream()
            .anyMatch(upstream -> !Collections.disjoint(upstream.sinks(), part.sources()));
  }

  private boolean readsResizedInput(Subtopology part) {
    return !Collections.disjoint(part.sources(), request.topics());
  }

  private List<String> leftOut(Set<String> topics) {
    return topics.stream()
        .filter(app.inputs()::contains)
        .filter(topic -> !request.topics().contains(topic))
        .toList();
  }

  private boolean hasCount(String topic) {
    return partitions.applyAsInt(topic) == count;
  }

  NavigableSet<String> repartitions() {
    return repartitions;
  }

  List<Scope.Store> stores() {
    List<Scope.Store> stores = new ArrayList<>();
    for (String topic : app.changelogs()) {
      boolean primaryMoves =
          InternalTopics.isSubscriptions(topic, app.repartitions()) && primaryMoves(topic);
      Scope.Lineage lineage = changelogs.get(topic);
      if (lineage != null) {
        stores.add(
            new Scope.Store(
                topic,
                Scope.Role.CHANGELOG,
                lineage,
                app.declaredKind(topic, request.hints()),
                primaryMoves));
      } else if (primaryMoves) {
        stores.add(new Scope.Store(topic, Scope.Role.FIXED, Scope.Lineage.INPUT, null, true));
      }
    }
    return stores;
  }

  /** A join's answers go to a topic that is placed like its primary keys. */
  private boolean primaryMoves(String subscriptions) {
    String named = InternalTopics.responsesOf(subscriptions);
    Set<Boolean> resized =
        (app.repartitions().contains(named) ? Stream.of(named) : responseTopics(subscriptions))
            .map(repartitions::contains)
            .collect(Collectors.toSet());
    if (resized.size() > 1) {
      throw new Refusal(
          "Only some of the foreign-key joins of %s are resized, and the cluster cannot tell which"
              + " one %s belongs to. Add --topology FILE, the output of Topology.describe(), or"
              + " resize all of their primary-key tables together.",
          app.id(), subscriptions);
    }
    return resized.contains(true);
  }

  private Stream<String> responseTopics(String subscriptions) {
    Stream<String> candidates =
        app.topology().isEmpty()
            ? app.repartitions().stream()
            : app.topology().stream()
                .filter(
                    part ->
                        part.stores().keySet().stream()
                            .anyMatch(store -> app.names(store, subscriptions)))
                .flatMap(part -> part.sinks().stream());
    return candidates.filter(InternalTopics::isResponses);
  }

  /** Refuses stores that have no changelog, unless their records move with a compacted input. */
  void refuseUnloggedStores(Set<String> compactedInputs) {
    for (Subtopology part : app.topology()) {
      if (readsResizedInput(part) || !Collections.disjoint(part.sources(), repartitions)) {
        part.stores()
            .forEach(
                (store, feeding) ->
                    refuseIfUnlogged(store, !Collections.disjoint(feeding, compactedInputs)));
      }
    }
  }

  private void refuseIfUnlogged(String store, boolean isSourceTable) {
    if (app.changelogs().contains(InternalTopics.changelog(app.id(), store))
        || (isSourceTable && request.moveRecords())) {
      return;
    }
    throw new Refusal(
        "Store %s of %s has no changelog, so its entries cannot move. %s",
        store,
        app.id(),
        isSourceTable
            ? "It is restored from its compacted input: add --move-records to move that topic's records."
            : "Turn its logging on, and let the app rebuild it first.");
  }
}
