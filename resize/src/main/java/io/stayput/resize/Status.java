package io.stayput.resize;

import io.stayput.control.Heartbeat;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.plan.Scope;
import java.time.Duration;
import java.util.List;

/**
 * The latest resize in a cluster.
 *
 * @param phase {@code none} if there has never been one
 * @param running whether a run has shown a sign of life in the last seconds
 * @param waitingFor what that run is doing or waiting for, or what the resize needs to go on
 * @param silence the time since that sign of life
 */
public record Status(
    String phase,
    boolean finished,
    boolean running,
    List<String> topics,
    List<String> applications,
    String from,
    String to,
    String waitingFor,
    Duration silence) {
  static Status read(ControlLog control) {
    Journal journal = Journal.read(control).orElse(null);
    if (journal == null) {
      return new Status("none", true, false, List.of(), List.of(), "", "", "", Duration.ZERO);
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
        beat.age());
  }
}
