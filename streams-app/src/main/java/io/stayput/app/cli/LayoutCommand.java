package io.stayput.app.cli;

import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.TopicLayout;
import java.io.PrintWriter;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "layout",
    description = "Show a topic's recorded layout and its producers, or record its first layout.")
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class LayoutCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private EngineOptions engine;

  @Option(names = "--topic", required = true, paramLabel = "TOPIC", description = "The topic.")
  private String topic;

  @Option(
      names = "--set",
      paramLabel = "LAYOUT",
      description =
          "Check this layout against the data and record it, for the internal topics of any --application-id too.")
  private @Nullable Layout layout;

  @Mixin private AppOptions apps;

  @Option(names = "--execute", description = "Do it. Without this, nothing changes.")
  private boolean execute;

  @Mixin private Output output;

  @Override
  public void run() {
    Layout first = layout;
    if (first == null && (execute || !apps.ids().isEmpty())) {
      throw new ParameterException(
          command.commandLine(), "--execute and --application-id go with --set LAYOUT.");
    }
    Hints hints = apps.hints(Set.of());
    TopicLayout shown =
        engine.call(
            output,
            it ->
                first == null
                    ? it.layout(topic)
                    : it.recordLayout(topic, first, apps.ids(), hints, execute));
    output.print(shown, out -> print(shown, out));
  }

  private void print(TopicLayout shown, PrintWriter out) {
    out.printf("Topic:      %s, %d partitions%n", shown.topic(), shown.partitions());
    out.println(
        "Layout:     "
            + (shown.layout().isEmpty()
                ? "none recorded, so Kafka's own placement holds"
                : shown.layout()));
    shown.alongWith().forEach(other -> out.println("Also for:   " + other));
    if (!shown.cut().isEmpty()) {
      out.println(
          "Last cut:   "
              + IntStream.range(0, shown.cut().size())
                  .mapToObj(p -> p + "@" + shown.cut().get(p))
                  .collect(Collectors.joining(" ")));
    }
    out.println(
        "Producers:  "
            + (shown.producers().isEmpty()
                ? "none that follows the cluster"
                : String.join("\n            ", shown.producers())));
    if (layout != null) {
      out.println(
          execute
              ? "It fits the data, and is recorded."
              : "It fits the data. Nothing has changed. Add --execute to record it.");
    }
  }
}
