package io.stayput.resize.engine;

import io.stayput.control.ControlRecord;
import io.stayput.control.Lease;
import io.stayput.control.MemberReport;
import io.stayput.control.Signal;
import io.stayput.control.Verdict;
import io.stayput.placement.Layout;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.plan.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** Tells producers and apps what to do, through the control topic, and waits until they have. */
final class Signals {

  private final Session session;
  private final ControlLog control;
  private final Run run;
  private final Scope scope;
  private final Leases leases;
  private final Set<String> givenUp = new HashSet<>();

  Signals(Session session, Run run) {
    this.session = session;
    this.control = session.control();
    this.run = run;
    this.scope = run.journal().scope();
    this.leases = new Leases(control);
  }

  /** This resize's latest signal, or what would be its first. */
  Signal current() {
    Signal signal = control.view().signal();
    if (signal.resize() == run.journal().number()) {
      return signal;
    }
    Map<String, Layout> from = new HashMap<>();
    Map<String, Layout> to = new HashMap<>();
    for (String topic : scope.resizedTopics()) {
      from.put(topic, scope.changeOf(topic).fromLayout());
      to.put(topic, scope.changeOf(topic).toLayout());
    }
    return Signal.begin(
        run.journal().number(),
        Set.copyOf(scope.applications()),
        Set.copyOf(scope.inputs()),
        scope.allRepartitions(),
        from,
        to);
  }

  /** Records a phase, with its signal after the {@code records} that it relies on. */
  void send(Phase phase, Signal signal, List<ControlRecord> records) {
    run.record(
        run.journal().in(phase),
        Stream.concat(records.stream(), signal.toRecords().stream()).toList(),
        Map.of());
    awaitSignal(signal);
  }

  void send(Signal signal) {
    run.record(signal.toRecords());
    awaitSignal(signal);
  }

  private void awaitSignal(Signal signal) {
    awaitControl(() -> control.view().signal().id() >= signal.id());
  }

  /** Reads the control topic up to something that this run has written. */
  void awaitControl(BooleanSupplier arrived) {
    control.awaitNews(Duration.ZERO);
    for (int polls = 0; !arrived.getAsBoolean(); polls++) {
      if (polls > 100) {
        control.refresh();
        return;
      }
      control.awaitNews(Duration.ofMillis(20));
    }
  }

  /**
   * Begins a stopped resize. An app with the supplier that starts meanwhile gets no active task.
   */
  void holdApps() {
    send(Phase.GROW, current().next(Signal.Stage.MOVE), List.of());
  }

  /** The records that end the resize for its followers, and clear up after those that are gone. */
  List<ControlRecord> conclude(Signal.Stage stage) {
    List<ControlRecord> records = new ArrayList<>(current().next(stage).toRecords());
    control
        .under(Verdict.PREFIX)
        .forEach(verdict -> records.add(ControlRecord.removal(verdict.key())));
    leases.spent().forEach(lease -> records.add(ControlRecord.removal(lease.key())));
    List<MemberReport> reports = reports().toList();
    if (!reports.isEmpty()) {
      Set<String> members = members().keySet();
      reports.stream()
          .filter(report -> !members.contains(report.member()))
          .forEach(report -> records.add(ControlRecord.removal(MemberReport.key(report.member()))));
    }
    return records;
  }

  /**
   * The clients that have not obeyed the current signal, and could still write to the inputs by an
   * earlier one.
   */
  List<String> disobedient() {
    return disobedient(lease -> true, scope.inputs());
  }

  private List<String> disobedient(Predicate<Lease> concerned, List<String> written) {
    long id = current().id();
    return leases.inForce(concerned.and(lease -> lease.obeys() < id), written).stream()
        .map(Lease::name)
        .toList();
  }

  /** Waits until no client is {@link #disobedient}. */
  void awaitProducers() {
    awaitClients(
        "producers to answer, or their leases and sends to time out",
        lease -> true,
        scope.inputs());
  }

  /** Waits until each instance of the apps has obeyed the current signal, or its lease is over. */
  void awaitInstances() {
    awaitClients(
        "every instance to stop its stalled threads, or its lease to run out",
        lease -> !Collections.disjoint(lease.applications(), scope.applications()),
        List.of());
  }

  private void awaitClients(String what, Predicate<Lease> concerned, List<String> written) {
    run.await(what, () -> disobedient(concerned, written), control::awaitNews);
    long id = current().id();
    control
        .leases()
        .filter(lease -> concerned.test(lease) && lease.obeys() < id && leases.isOver(lease))
        .filter(lease -> givenUp.add(lease.key()))
        .forEach(
            lease -> run.step("Going on without " + lease.name() + ", whose lease has run out", 0));
  }

  /**
   * Waits until each thread of the apps has answered the current signal, and all {@code targets}
   * are reached.
   */
  void awaitMembers(String what, Set<TopicPartition> targets) {
    if (scope.sources().isEmpty()) {
      return;
    }
    long id = current().id();
    run.await(
        what,
        () -> {
          // Whatever has arrived is read first, so that one look at the groups serves it all.
          control.awaitNews(Duration.ZERO);
          Map<String, String> waiting = members();
          Set<TopicPartition> unreached = new HashSet<>(targets);
          reports()
              .filter(report -> report.signal() >= id && waiting.containsKey(report.member()))
              .toList()
              .forEach(
                  report -> {
                    waiting.remove(report.member());
                    unreached.removeAll(report.reached());
                  });
          return waiting.isEmpty() ? unreached : waiting.values();
        },
        control::awaitNews);
  }

  private Map<String, String> members() {
    Map<String, String> members = new TreeMap<>();
    scope.applications().forEach(app -> members.putAll(session.groups().members(app)));
    return members;
  }

  private Stream<MemberReport> reports() {
    return control.under(MemberReport.PREFIX).stream()
        .map(MemberReport::of)
        .filter(report -> scope.sources().containsKey(report.application()));
  }
}
