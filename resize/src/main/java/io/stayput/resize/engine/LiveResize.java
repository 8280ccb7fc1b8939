package io.stayput.resize.engine;

import io.stayput.control.ControlRecord;
import io.stayput.control.RecordedLayout;
import io.stayput.control.Signal;
import io.stayput.placement.Layout;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.StoreMove;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.plan.Scope;
import io.stayput.resize.state.StoreMover;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * Performs a resize while producers write and apps run. Each step can be taken again after a crash.
 */
final class LiveResize {
  /** A round of copying this short leaves little for the freeze. */
  private static final Duration SHORT_ROUND = Duration.ofMillis(400);

  private static final int MOST_ROUNDS = 10;

  private final Session session;
  private final ResizeRequest request;
  private final Survey survey;
  private final Run run;
  private final Scope scope;
  private final Signals signals;
  private final Migration migration;
  private final Release release;

  LiveResize(Session session, ResizeRequest request, Survey survey, Run run) {
    this.session = session;
    this.request = request;
    this.survey = survey;
    this.run = run;
    this.scope = run.journal().scope();
    this.signals = new Signals(session, run);
    this.migration = new Migration(session, survey.changelogs(), run, request.acceptInexact());
    this.release = new Release(session, run);
  }

  List<StoreMove> perform() {
    Cutter cutter = new Cutter(session, run, signals);
    cutter.settlePause();
    boolean cutBefore = !signals.current().cut().isEmpty();
    if (!cutBefore) {
      grow();
      long grownAt = System.nanoTime();
      signals.send(Phase.COPY, signals.current().next(Signal.Stage.COPY), List.of());
      if (survey.resumed()) {
        survey.changelogs().catchUp("Reading the latest changes", run);
        migration.undoCopies(survey.changelogs().settled(), scope.layout().fromCount(), false);
      }
      if (run.journal().loose()) {
        copyAndWarmUp();
        run.step(
            "Waiting "
                + request.producerWait().toSeconds()
                + " s for producers to notice the growth",
            0);
        Calls.sleep(request.producerWait().minusNanos(System.nanoTime() - grownAt));
      }
      cutter.cut(
          this::copyAndWarmUp,
          run.journal().loose() ? new LooseCut(session, request, scope)::at : ends -> ends);
    }
    List<ControlRecord> cut = cutRecords();
    // Once anything has been written to a used partition, no task may become active before the end.
    if (!scope.sources().isEmpty() && run.journal().phase().compareTo(Phase.FREEZE) < 0) {
      new Freezer(session, run, signals).drainAndFreeze(cut);
      run.enter(Phase.FREEZE);
    }
    List<StoreMove> moves = migration.complete(cutBefore);
    run.step("Releasing", 0);
    release.finish(
        Stream.concat(cut.stream(), signals.conclude(Signal.Stage.DONE).stream()).toList(),
        scope.applications());
    return moves;
  }

  private void grow() {
    if (signals.current().stage() == Signal.Stage.ANNOUNCE) {
      signals.send(Phase.GROW, signals.current(), pins());
      signals.awaitProducers();
      signals.awaitMembers("the apps to answer", Set.of());
      run.step("Growing the internal topics", 0);
      session.topics().grow(scope.internalTopics(), scope.layout().toCount());
      new InputGrowth(session, request, run, survey.readers()).grow(scope.inputs());
    }
  }

  /** Records each topic's layout and count as they are, so that followers ignore its growth. */
  private List<ControlRecord> pins() {
    Set<String> names = new TreeSet<>(scope.resizedTopics());
    names.addAll(scope.allRepartitions());
    List<ControlRecord> pins = new ArrayList<>();
    for (Topic topic : session.topics().describe(names).values()) {
      pin(topic)
          .ifPresent(
              layout -> pins.add(new RecordedLayout(topic.name(), topic.id(), layout).toRecord()));
    }
    return pins;
  }

  private Optional<Layout> pin(Topic topic) {
    String name = topic.name();
    boolean recorded = session.control().layout(topic).isPresent();
    if (scope.resizedTopics().contains(name)) {
      // Where a layout is recorded already, the plan has found that it places keys as `from` does.
      boolean replaced = scope.inputs().contains(name) || scope.repartitions().contains(name);
      return replaced || !recorded
          ? Optional.of(scope.changeOf(name).fromLayout())
          : Optional.empty();
    }
    // At the inputs' new count, it would be taken for a follower of theirs afterwards.
    boolean looksAlike = !run.journal().loose() && topic.partitions() == scope.layout().toCount();
    return looksAlike && !recorded
        ? Optional.of(RecordedLayout.KAFKA_DEFAULT.withPartitions(topic.partitions()))
        : Optional.empty();
  }

  /**
   * Copies until little is left, and until the apps have kept up with their input and the copies.
   */
  private void copyAndWarmUp() {
    int firstUnused = scope.layout().fromCount();
    for (int round = 1; round <= MOST_ROUNDS && !scope.sources().isEmpty(); round++) {
      long started = System.nanoTime();
      migration.copyEarly(firstUnused);
      Map<TopicPartition, Long> inputs =
          scope.readByApps(session.topics().endOffsets(scope.inputs()), session.control().view());
      Map<TopicPartition, Long> targets =
          new HashMap<>(session.topics().endOffsets(scope.topics(Scope.Role.CHANGELOG)));
      targets.keySet().removeIf(partition -> partition.partition() < firstUnused);
      targets.putAll(inputs);
      signals.send(signals.current().next(Signal.Stage.COPY, targets));
      signals.awaitMembers("the apps to catch up and warm the new tasks", inputs.keySet());
      if (round > 1 && System.nanoTime() - started < SHORT_ROUND.toNanos()) {
        break;
      }
    }
    // What has been written since the plan can still be refused at no cost.
    survey.changelogs().interpret().forEach(StoreMover::refuseIfBuffering);
  }

  /** The inputs' new layouts and their cuts. */
  private List<ControlRecord> cutRecords() {
    List<ControlRecord> records = new ArrayList<>();
    for (Topic topic : session.topics().describe(scope.inputs()).values()) {
      records.add(
          new RecordedLayout(topic.name(), topic.id(), scope.layout().toLayout()).toRecord());
      records.add(release.cut(topic, signals.current().cut(), 0));
    }
    return records;
  }
}
