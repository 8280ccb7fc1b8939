package io.stayput.app.cli;

import io.stayput.app.measure.Demo;
import io.stayput.resize.cluster.Calls;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Hidden, since its fixed topic names suit only a broker of its own. */
@Command(name = "demo", hidden = true, description = "The parts of the Docker demo.")
final class DemoCommand {
  private static final int INSTANCES = 2;

  @SuppressWarnings("NullAway.Init") // Injected by picocli.
  @Spec
  private CommandSpec command;

  @Command(description = "Write flights until just after their topic is resized, and then idle.")
  void produce(@Mixin ClusterOptions cluster) {
    try (Demo demo = new Demo(cluster.clientConfig())) {
      say("Writing to " + Demo.INPUT + " until it has been resized.");
      say("Finished, after " + Figures.count(demo.produceThroughAResize()) + " events.");
    }
    // Compose ends the whole demo when any container exits.
    Calls.sleep(Duration.ofDays(1));
  }

  @Command(description = "Run an instance of the app that counts them, with its state in ./state.")
  void app(@Mixin ClusterOptions cluster) {
    KafkaStreams streams;
    try (Demo demo = new Demo(cluster.clientConfig())) {
      streams = demo.instance(Path.of("state"));
    }
    CompletableFuture<Void> death = new CompletableFuture<>();
    streams.setUncaughtExceptionHandler(
        failure -> {
          death.completeExceptionally(failure);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
    streams.start();
    List<String> shown = List.of();
    while (!death.isDone()) {
      List<String> tasks = activeTasks(streams);
      if (!tasks.equals(shown)) {
        say("Active tasks: " + (tasks.isEmpty() ? "none" : String.join(" ", tasks)));
        shown = tasks;
      }
      Calls.sleep(Duration.ofMillis(100));
    }
    Calls.get(death);
  }

  @Command(name = "wait", description = "Wait until two instances run, and have state.")
  void awaitRunning(@Mixin ClusterOptions cluster) {
    try (Demo demo = new Demo(cluster.clientConfig())) {
      demo.awaitRunning(INSTANCES);
    }
    say(Demo.APPLICATION_ID + " is running on " + INSTANCES + " instances.");
  }

  @Command(description = "Wait for the last event, and compare every count with the input's sum.")
  int check(@Mixin ClusterOptions cluster) {
    try (Demo demo = new Demo(cluster.clientConfig())) {
      Demo.Result result = demo.check();
      say(
          String.format(
              "After %s events, %s of %s counts are wrong.",
              Figures.count(result.events()),
              Figures.count(result.wrong()),
              Figures.count(result.checked())));
      return result.wrong() == 0 ? ExitCode.OK : Failures.FAILED;
    }
  }

  private static List<String> activeTasks(KafkaStreams streams) {
    return streams.metadataForLocalThreads().stream()
        .flatMap(thread -> thread.activeTasks().stream())
        .map(task -> task.taskId().toString())
        .sorted()
        .toList();
  }

  private void say(String line) {
    PrintWriter out = command.commandLine().getOut();
    out.println(line);
    out.flush();
  }
}
