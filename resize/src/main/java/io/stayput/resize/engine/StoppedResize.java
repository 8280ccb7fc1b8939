package io.stayput.resize.engine;

import static java.util.Objects.requireNonNull;

import io.stayput.control.ControlRecord;
import io.stayput.control.Signal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.StoreMove;
import io.stayput.resize.cluster.GroupLock;
import io.stayput.resize.plan.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Performs a resize whose apps are stopped, or that has none. Internal topics grow first and inputs
 * last, so that in between an app finds mismatched counts and cannot start on partial state. Where
 * the counts cannot do that, its group is locked.
 */
final class StoppedResize {
  private final Session session;
  private final ResizeRequest request;
  private final Survey survey;
  private final Run run;
  private final Scope scope;
  private final Release release;
  private final Standstill standstill;

  StoppedResize(Session session, ResizeRequest request, Survey survey, Run run) {
    this.session = session;
    this.request = request;
    this.survey = survey;
    this.run = run;
    this.scope = survey.journal().scope();
    this.release = new Release(session, run);
    this.standstill = new Standstill(session, request, scope);
  }

  List<StoreMove> perform() {
    try (GroupLock lock = new GroupLock(session.connection())) {
      List<StoreMove> moves;
      if (run.journal().phase() == Phase.RELEASE) {
        standstill.checkUnreadInput();
        moves = run.journal().moves();
      } else {
        moves = moveState(lock);
      }
      growInputs(scope.inputs());
      if (request.externalGrow()) {
        standstill.checkUnreadInput();
      }
      // An app that is running already has placed itself on the new partitions.
      List<String> apps = new ArrayList<>(scope.applications());
      apps.removeAll(session.groups().running(apps));
      release.finish(new Signals(session, run).conclude(Signal.Stage.DONE), apps);
      lock.unlock(apps);
      return moves;
    }
  }

  /** Whether an app would find its partition counts in order while its state is partial. */
  private boolean needsLock() {
    if (scope.stores().isEmpty()) {
      return false;
    }
    return request.externalGrow()
        || request.moveRecords()
        || scope.topics(Scope.Role.CHANGELOG).isEmpty()
        || session.topics().describe(scope.inputs()).values().stream()
            .anyMatch(input -> input.partitions() >= scope.layout().toCount());
  }

  private List<StoreMove> moveState(GroupLock lock) {
    new Signals(session, run).holdApps();
    if (needsLock()) {
      scope
          .sources()
          .forEach(
              (app, sources) -> {
                run.step("Keeping " + app + " from starting", 0);
                lock.lock(app, sources, request.timeout());
              });
    }
    run.step("Growing the internal topics", 0);
    session.topics().grow(scope.internalTopics(), scope.layout().toCount());
    // An app that got in just before the growth would run on until its next rebalance.
    standstill.checkStopped();
    run.enter(Phase.COPY);
    List<StoreMove> moves = new ArrayList<>(migrate(survey.changelogs()));
    List<String> tables = scope.topics(Scope.Role.RECORDS);
    if (!tables.isEmpty()) {
      standstill.check(true, run.journal().stores().keySet());
      growInputs(tables);
      run.enter(Phase.COPY);
      moves.addAll(migrate(survey.records()));
    }
    standstill.check(true, Set.copyOf(tables));

    Map<TopicPartition, Long> ends = session.topics().endOffsets(scope.inputs());
    long exactAfter =
        scope.sources().isEmpty() && tables.isEmpty()
            ? System.currentTimeMillis() + request.producerWait().toMillis()
            : 0;
    Map<TopicPartition, Long> cut = new LooseCut(session, request, scope).at(ends);
    List<ControlRecord> cuts =
        session.topics().describe(scope.inputs()).values().stream()
            .map(topic -> release.cut(topic, cut, exactAfter))
            .toList();
    run.record(run.journal().in(Phase.RELEASE), cuts, upToTheCut(tables, ends));
    return moves;
  }

  private List<StoreMove> migrate(Stores stores) {
    return new Migration(session, stores, run, request.acceptInexact()).complete(survey.resumed());
  }

  /**
   * Copies and tombstones are no news to the apps, and a source table restores up to its offset. An
   * app that reads uncommitted would meet aborted records without their keys' state.
   */
  private Map<String, Map<TopicPartition, OffsetAndMetadata>> upToTheCut(
      List<String> tables, Map<TopicPartition, Long> ends) {
    Map<String, Map<TopicPartition, OffsetAndMetadata>> offsets = new TreeMap<>();
    scope.sources().keySet().forEach(app -> offsets.put(app, upToTheCut(app, tables, ends)));
    return offsets;
  }

  private Map<TopicPartition, OffsetAndMetadata> upToTheCut(
      String app, List<String> tables, Map<TopicPartition, Long> ends) {
    List<String> sources = requireNonNull(scope.sources().get(app));
    Map<TopicPartition, OffsetAndMetadata> old = session.groups().offsets(app);
    Map<TopicPartition, Long> others = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
    ends.forEach(
        (partition, end) -> {
          OffsetAndMetadata commit = old.getOrDefault(partition, new OffsetAndMetadata(0));
          boolean moved = tables.contains(partition.topic());
          if (sources.contains(partition.topic()) && (moved || commit.offset() < end)) {
            next.put(partition, new OffsetAndMetadata(end, commit.metadata()));
            if (!moved) {
              others.put(partition, end);
            }
          }
        });
    session.inputs().lagging(old, others).forEach(next::remove);
    return next;
  }

  private void growInputs(List<String> inputs) {
    new InputGrowth(session, request, run, survey.readers()).grow(inputs);
  }
}
