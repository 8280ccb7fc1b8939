package io.stayput.app.cli;

import io.stayput.control.ControlRecord;
import io.stayput.resize.engine.Engine;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mixin for the commands that work through the engine. */
final class EngineOptions {
  static final String CONTROL_TOPIC =
      "Where layouts and resizes are recorded. Default: " + ControlRecord.DEFAULT_TOPIC + ".";

  @Mixin private ClusterOptions cluster = new ClusterOptions();

  @Option(names = "--control-topic", paramLabel = "TOPIC", description = CONTROL_TOPIC)
  private String controlTopic = ControlRecord.DEFAULT_TOPIC;

  /** Runs one call with its progress on stderr, and ends that before the result is printed. */
  <T> T call(Output output, Function<Engine, T> call) {
    return call(cluster, controlTopic, output, call);
  }

  /** The same, for a command whose cluster is optional, which a mixin cannot be. */
  static <T> T call(
      ClusterOptions cluster, String controlTopic, Output output, Function<Engine, T> call) {
    try (ConsoleProgress progress = output.progress();
        Engine engine = Engine.connect(cluster.clientConfig(), controlTopic, progress)) {
      return call.apply(engine);
    }
  }
}
