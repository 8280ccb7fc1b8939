package io.stayput.resize.engine;

import io.stayput.control.Signal;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Throttle;
import io.stayput.resize.cluster.Writer;
import io.stayput.resize.plan.Scope;
import java.util.List;
import java.util.Map;

/**
 * Backs out of a live resize before its cut. Added partitions stay, unused and without live copies.
 */
final class Abort {
  private final Session session;
  private final Progress progress;

  Abort(Session session, Progress progress) {
    this.session = session;
    this.progress = progress;
  }

  void run(boolean execute, List<String> topics) {
    abortable(topics);
    if (!execute) {
      return;
    }
    try (Writer writer = new Writer(session.connection(), session.control().name(), Throttle.NONE);
        Run run =
            new Run(
                writer,
                abortable(topics),
                progress,
                session.timeout(),
                System.currentTimeMillis())) {
      Signals signals = new Signals(session, run);
      new Cutter(session, run, signals).settlePause();
      Journal journal = abortable(topics);
      Scope scope = journal.scope();
      Stores stores =
          new Stores(session, scope, scope.stores(), journal.stores(), (topic, record) -> {});
      new Migration(session, stores, run, false)
          .undoCopies(stores.settled(), scope.layout().fromCount(), true);
      run.record(journal.in(Phase.ABORTED), signals.conclude(Signal.Stage.ABORTED), Map.of());
    }
  }

  private Journal abortable(List<String> topics) {
    Journal journal =
        Journal.read(session.control().refresh())
            .filter(last -> !last.finished())
            .orElseThrow(
                () -> new Refusal("No resize is unfinished, so there is nothing to abort."));
    if (!journal.scope().inputs().containsAll(topics)) {
      throw new Refusal(
          "The unfinished resize is of %s. Leave out --topic to abort that one.",
          Names.some(journal.scope().inputs()));
    }
    if (!journal.live() || !session.control().view().signal().cut().isEmpty()) {
      throw new Refusal(
          "It is too late to abort: %s. Finish the resize with: %s",
          journal.live()
              ? "producers have passed the cut"
              : "a stopped app is at its cut from the start, and Kafka cannot take partitions away",
          journal.command());
    }
    if (journal.loose()
        && session.topics().describe(journal.scope().inputs()).values().stream()
            .anyMatch(input -> input.partitions() > journal.scope().layout().fromCount())) {
      throw new Refusal(
          "It is too late to abort: producers that follow the count already write to the new partitions. Finish the resize with: %s",
          journal.command());
    }
    return journal;
  }
}
