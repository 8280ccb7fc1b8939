package io.stayput.resize.plan;

import static java.util.Objects.requireNonNull;

import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.Topics;
import io.stayput.resize.store.StoreKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the scope of a new resize from the cluster's topics and groups. */
public final class Scoper {

  private final Topics topics;
  private final ControlLog control;
  private final ResizeRequest request;
  private final List<Application> apps;
  private final Map<String, Topic> described;

  public Scoper(Topics topics, ControlLog control, ResizeRequest request, List<Application> apps) {
    this.topics = topics;
    this.control = control;
    this.request = request;
    this.apps = apps;
    Set<String> names = new TreeSet<>(request.topics());
    for (Application app : apps) {
      names.addAll(app.inputs());
      names.addAll(app.internalTopics());
    }
    this.described = topics.describe(names);
  }

  /**
   * Returns what the resize touches.
   *
   * @param live whether every writer follows the cluster's layouts, so that a topic without one can
   *     be adopted
   */
  public Scope scope(boolean live) {
    int count = countBefore();
    Layout kafkas = RecordedLayout.KAFKA_DEFAULT;
    Layout unrecorded = live ? Layout.parse("slots").adopting(kafkas, count) : kafkas;
    Layout from = request.layout().orElseGet(() -> recorded(request.topics()).orElse(unrecorded));
    Set<String> compacted = new TreeSet<>();
    topics
        .settings(request.topics())
        .forEach(
            (name, settings) -> {
              if (settings.compacted()) {
                compacted.add(name);
              }
            });

    List<String> repartitions = new ArrayList<>();
    List<Scope.Store> stores = new ArrayList<>();
    Map<String, List<String>> sources = new TreeMap<>();
    for (Application app : apps) {
      sources.put(app.id(), sources(app));
      Reach reach = new Reach(app, request, this::used, count);
      reach.refuseUnloggedStores(compacted);
      repartitions.addAll(reach.repartitions());
      stores.addAll(reach.stores());
    }
    if (request.moveRecords()) {
      if (compacted.isEmpty()) {
        throw new Refusal(
            "--move-records is for compacted topics, and none of %s is one. Leave it out.",
            Names.some(request.topics()));
      }
      compacted.forEach(
          topic ->
              stores.add(
                  new Scope.Store(
                      topic,
                      Scope.Role.RECORDS,
                      Scope.Lineage.INPUT,
                      StoreKind.KEY_VALUE.text(),
                      false)));
    }
    refuseUnusedHints();

    Change layout = Change.of(from, count, request.toLayout().orElse(from), request.partitions());
    Layout internal = request.hints().internalLayout();
    if (internal == null && request.layout().isEmpty() && !repartitions.isEmpty()) {
      internal = recorded(repartitions).orElse(live ? unrecorded : from);
    }
    // A new key= may not suit the repartition topics' keys. Stating their layout keeps it.
    boolean kept =
        request.hints().internalLayout() != null && !layout.toLayout().key().equals(from.key());
    // Topics that are placed alike may be joined, so they must stay alike.
    boolean alike =
        internal == null
            || (!kept && internal.withoutPartitions().equals(from.withoutPartitions()))
            || (request.hints().internalLayout() == null
                && RecordedLayout.placesLikeKafka(internal.withPartitions(count))
                && RecordedLayout.placesLikeKafka(layout.fromLayout()));
    Change internalLayout =
        alike
            ? layout
            : Change.of(
                requireNonNull(internal), count, requireNonNull(internal), request.partitions());
    if (!internalLayout.equals(layout) && stores.stream().anyMatch(Scope.Store::primaryMoves)) {
      throw new Refusal(
          "A foreign-key join needs one layout for its inputs and its internal topics, not '%s' and"
              + " '%s'. Leave out --internal-layout.",
          layout.from(), internalLayout.from());
    }
    return new Scope(layout, internalLayout, request.topics(), repartitions, stores, sources);
  }

  private List<String> sources(Application app) {
    List<String> read = request.topics().stream().filter(app.inputs()::contains).toList();
    if (read.isEmpty()) {
      throw new Refusal(
          "%s has read nothing from %s%s. Check --topic and --application-id.",
          app.id(),
          Names.some(request.topics()),
          app.inputs().isEmpty() ? "" : "; it reads " + Names.some(app.inputs()));
    }
    return Stream.concat(read.stream(), app.repartitions().stream()).toList();
  }

  private Optional<Layout> recorded(Collection<String> names) {
    Map<Optional<Layout>, String> examples = new HashMap<>();
    names.forEach(
        name -> examples.put(control.layout(topic(name)).map(Layout::withoutPartitions), name));
    if (examples.size() > 1) {
      throw new Refusal(
          "%s do not have the same recorded layout. Resize them apart, or give the one that they"
              + " share with --layout.",
          String.join(" and ", examples.values()));
    }
    return examples.keySet().stream().findFirst().flatMap(layout -> layout);
  }

  /** How many partitions a topic used before anyone grew it for this resize. */
  private int used(String name) {
    Topic topic = topic(name);
    OptionalInt stated = request.layout().map(Layout::partitions).orElse(OptionalInt.empty());
    Optional<Layout> recorded = control.layout(topic);
    if (stated.isPresent()
        && recorded.isEmpty()
        && topic.partitions() == topic(request.topics().get(0)).partitions()) {
      return stated.getAsInt();
    }
    return recorded.map(layout -> layout.partitions().orElseThrow()).orElse(topic.partitions());
  }

  private int countBefore() {
    NavigableSet<Integer> counts = new TreeSet<>();
    request.topics().forEach(name -> counts.add(used(name)));
    // An input that someone has grown already has the new count, unlike its app's own topics.
    if (counts.equals(Set.of(request.partitions()))
        && request.topics().stream().allMatch(name -> control.layout(topic(name)).isEmpty())) {
      counts.addAll(countsLeftBehind());
    }
    if (counts.size() > 1 && counts.last() == request.partitions()) {
      counts.remove(request.partitions());
    }
    if (counts.size() > 1) {
      throw new Refusal(
          "The topics to resize use different partition counts: %s. Resize each count's topics apart,"
              + " or state the old count as in --layout 'murmur2 partitions=%d'.",
          Names.some(counts), counts.first());
    }
    return counts.first();
  }

  private Set<Integer> countsLeftBehind() {
    Set<Integer> counts = new TreeSet<>();
    for (Application app : apps) {
      Set<Integer> own = app.internalTopics().stream().map(this::used).collect(Collectors.toSet());
      if (app.changelogs().stream().noneMatch(name -> used(name) == request.partitions())) {
        app.inputs().forEach(name -> own.remove(used(name)));
        own.stream().filter(count -> count < request.partitions()).forEach(counts::add);
      }
    }
    return counts;
  }

  private void refuseUnusedHints() {
    Hints hints = request.hints();
    for (String store : hints.storeKinds().keySet()) {
      if (apps.stream()
          .noneMatch(app -> app.changelogs().stream().anyMatch(topic -> app.names(store, topic)))) {
        throw new Refusal(
            "--store names %s, which is no store or changelog of the apps given. Check its spelling.",
            store);
      }
    }
    for (String kept : hints.keptTopics()) {
      if (apps.stream()
          .flatMap(app -> Stream.concat(app.repartitions().stream(), app.lookalikes().stream()))
          .noneMatch(topic -> Hints.covers(kept, topic))) {
        throw new Refusal(
            "--keep-topic names %s, which is no internal topic of the apps given. Give its full name.",
            kept);
      }
    }
  }

  private Topic topic(String name) {
    return requireNonNull(described.get(name));
  }
}
