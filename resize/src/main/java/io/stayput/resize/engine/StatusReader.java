package io.stayput.resize.engine;

import io.stayput.control.Heartbeat;
import io.stayput.resize.Status;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.plan.Scope;
import java.time.Duration;
import java.util.List;

/** Reads the state of the latest resize from the control topic. */
final class StatusReader {
  private StatusReader() {}

  static Status read(ControlLog control) {
    Journal journal = Journal.read(control).orElse(null);
    if (journal == null) {
      return new Status(
          "none", true, false, List.of(), List.of(), "", "", "", false, Duration.ZERO);
    }
    Heartbeat beat = Heartbeat.of(control.get(Heartbeat.KEY).orElseThrow());
    boolean running = !journal.finished() && beat.isAlive();
    Scope scope = journal.scope();
    return new Status(
        journal.phase().text(),
        journal.finished(),
        running,
        scope.inputs(),
        scope.applications(),
        scope.layout().from(),
        scope.layout().to(),
        journal.finished()
            ? ""
            : running ? beat.activity() : "someone to run: " + journal.command(),
        !scope.sources().isEmpty()
            && !control.view().signal().isFinished()
            && !control.view().signal().cut().isEmpty(),
        beat.age());
  }
}
