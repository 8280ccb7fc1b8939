package io.stayput.resize.audit;

import io.stayput.control.Cut;
import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.resize.Refusal;
import io.stayput.resize.audit.Audit.Role;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.Groups;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.Topics;
import io.stayput.resize.plan.Application;
import io.stayput.resize.plan.Permissions;
import io.stayput.resize.store.StoreKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the topics that a request names or that its apps use, and assesses each. */
public final class Auditor {
  private final Sampler sampler;
  private final Topics topics;
  private final Groups groups;
  private final ControlLog control;
  private final AuditRequest request;
  private final Map<String, Assessment> assessed = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();

  public Auditor(Sampler sampler, Groups groups, ControlLog control, AuditRequest request) {
    this.sampler = sampler;
    this.topics = sampler.topics();
    this.groups = groups;
    this.control = control;
    this.request = request;
  }

  public Audit audit() {
    for (String id : request.applications()) {
      new Permissions(topics, groups).checkVisible(id);
      audit(Application.find(id, groups.all(), topics.names(), request.hints()));
    }
    assess(request.topics(), Role.TOPIC);
    List<Audit.TopicAudit> results = assessed.values().stream().map(Assessment::result).toList();
    return new Audit(results.stream().allMatch(it -> it.problems().isEmpty()), results, notes);
  }

  private void audit(Application app) {
    Set<Layout> inputs = found(assess(app.inputs(), Role.INPUT).values());
    Map<Topic, Assessment> repartitions = assess(app.repartitions(), Role.REPARTITION);
    if (repartitions.values().stream().anyMatch(Assessment::isUndecided)) {
      Set<Layout> stores = storeLayouts(app);
      repartitions.forEach(
          (topic, assessment) -> {
            if (assessment.isUndecided()) {
              infer(assessment, topic.partitions(), inputs, stores);
            }
          });
    }

    Collection<Assessment> sinks = assess(sinks(app), Role.SINK).values();
    Stream.concat(found(repartitions.values()).stream(), inputs.stream())
        .filter(layout -> !Candidates.isFormula(layout))
        .findFirst()
        .ifPresent(layout -> sinks.forEach(sink -> sink.compareWith(layout.withoutPartitions())));
  }

  /** Streams purges a repartition topic once it is processed, but the stores behind it remain. */
  private static void infer(Assessment topic, int count, Set<Layout> inputs, Set<Layout> stores) {
    List<Layout> sameCount =
        stores.stream().filter(layout -> layout.partitions().orElseThrow() == count).toList();
    List<Layout> unlikeInputs = sameCount.stream().filter(it -> !inputs.contains(it)).toList();
    if (unlikeInputs.size() == 1) {
      topic.assume(unlikeInputs.get(0), "which placed the keys of a store behind it");
    } else if (unlikeInputs.isEmpty()
        && !inputs.isEmpty()
        && inputs.stream().allMatch(Candidates::isFormula)) {
      topic.assume(
          RecordedLayout.KAFKA_DEFAULT.withPartitions(count),
          "assuming that the app has Kafka's own partitioner");
    } else if (sameCount.size() == 1) {
      topic.assume(sameCount.get(0), "which placed the keys of the app's stores");
    }
  }

  private Set<Layout> storeLayouts(Application app) {
    Set<Layout> layouts = new HashSet<>();
    for (Topic changelog : topics.describe(app.changelogs()).values()) {
      List<StoreKind> kinds =
          StoreKind.candidates(changelog.name(), app.repartitions()).stream()
              .map(StoreKind.class::cast)
              .toList();
      new Identifier(
              sampler.sample(changelog, null, request.records()).withoutDeleted(),
              kinds,
              sampler.keys())
          .identify(null)
          .fit()
          .ifPresent(fit -> layouts.add(fit.layout()));
    }
    return layouts;
  }

  private Collection<String> sinks(Application app) {
    if (app.topology().isEmpty()) {
      notes.add(
          "The cluster does not record which topics "
              + app.id()
              + " writes. To check its sinks, add --topology FILE, the output of Topology.describe().");
    }
    Set<String> named = new TreeSet<>();
    app.topology().forEach(part -> named.addAll(part.sinks()));
    Set<String> existing = topics.find(named).keySet();
    named.removeAll(existing);
    named.forEach(sink -> notes.add("Sink " + sink + " of " + app.id() + " does not exist."));
    if (request.hints().topologies().getOrDefault(app.id(), "").contains("(extractor class:")) {
      notes.add(app.id() + " chooses some sinks for each record. Name those with --topic.");
    }
    return existing.stream().filter(sink -> !app.repartitions().contains(sink)).toList();
  }

  private Map<Topic, Assessment> assess(Collection<String> names, Role role) {
    Map<Topic, Assessment> these = new LinkedHashMap<>();
    for (Topic topic : topics.describe(names).values()) {
      these.put(topic, assessed.computeIfAbsent(topic.name(), name -> assess(topic, role)));
    }
    return these;
  }

  private Assessment assess(Topic topic, Role role) {
    Layout expected = expected(topic, role);
    Cut cut = control.lastCut(topic).orElse(null);
    return new Assessment(
        sampler.sample(topic, cut, request.records()), role, expected, sampler.keys());
  }

  private @Nullable Layout expected(Topic topic, Role role) {
    Optional<Layout> recorded = control.layout(topic);
    Layout internal = role == Role.REPARTITION ? request.hints().internalLayout() : null;
    Layout given = internal == null ? request.layout() : internal;
    if (given == null) {
      return recorded.orElse(null);
    }
    try {
      // A topic that was shrunk uses fewer partitions than it has.
      int used = recorded.map(it -> it.partitions().orElseThrow()).orElse(topic.partitions());
      return given.withPartitions(
          given.placement(given.partitions().isPresent() ? topic.partitions() : used).partitions());
    } catch (IllegalArgumentException e) {
      throw new Refusal("%s: %s", topic.name(), e.getMessage());
    }
  }

  private static Set<Layout> found(Collection<Assessment> assessments) {
    return assessments.stream()
        .flatMap(assessment -> assessment.found().stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
