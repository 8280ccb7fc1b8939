package io.stayput.app.cli;

import io.stayput.placement.Layout;
import io.stayput.resize.Rerouted;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "reroute",
    description = "Send misplaced records, which stop an app, to their keys' partitions.")
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class RerouteCommand implements Runnable {
  @Mixin private EngineOptions engine;

  @Option(
      names = "--topic",
      required = true,
      paramLabel = "TOPIC",
      description = "The topic that the app's error names.")
  private String topic;

  @Option(
      names = "--application-id",
      required = true,
      paramLabel = "ID",
      description = "An app that has yet to process them. Repeatable.")
  private List<String> applications;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description = "The layout in the app's config, if none is recorded.")
  private @Nullable Layout layout;

  @Option(names = "--execute", description = "Do it. Without this, nothing changes.")
  private boolean execute;

  @Mixin private Output output;

  @Override
  public void run() {
    Rerouted result = engine.call(output, it -> it.reroute(topic, applications, layout, execute));
    output.print(result, out -> print(result, out));
  }

  private static void print(Rerouted result, PrintWriter out) {
    if (result.records() == 0) {
      out.printf(
          "No unprocessed record of %s is misplaced under '%s'.%n",
          result.topic(), result.layout());
      return;
    }
    out.printf(
        "Misplaced under '%s': %s, at %s.%n",
        result.layout(), Figures.count(result.records()), result.examples());
    out.println(
        "A copy comes after the records that its key has got since. Apps with StayputClientSupplier skip the original; other readers see both.");
    out.println(
        result.sent()
            ? "The copies are sent. Start the app."
            : "Nothing has changed. Stop their producer, and add --execute to send the copies.");
  }
}
