package io.stayput.app.cli;

import io.stayput.resize.Status;
import io.stayput.resize.engine.Engine;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "status",
    description = "Show the phase of the latest resize, and what it waits for.")
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class StatusCommand implements Runnable {
  @Mixin private EngineOptions engine;
  @Mixin private Output output;

  @Override
  public void run() {
    Status status = engine.call(output, Engine::status);
    output.print(status, out -> print(status, out));
  }

  private static void print(Status status, PrintWriter out) {
    if (status.topics().isEmpty()) {
      out.println("No resize is recorded.");
      return;
    }
    out.println("Topics:  " + String.join(", ", status.topics()));
    out.println(
        "Apps:    "
            + (status.applications().isEmpty()
                ? "none"
                : String.join(", ", status.applications())));
    out.printf("Layout:  from '%s' to '%s'%n", status.from(), status.to());
    out.println("Phase:   " + status.phase());
    if (status.appsHeld()) {
      out.println(
          "The apps are frozen at the cut: they process no new records until this resize is finished.");
    }
    if (status.running()) {
      out.println("Now:     " + status.waitingFor());
    } else if (!status.finished()) {
      out.printf(
          "Nothing has worked on it for %d s. It waits for %s%n",
          status.silence().toSeconds(), status.waitingFor());
    }
  }
}
