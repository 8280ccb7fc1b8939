package io.stayput.app.cli;

import io.stayput.placement.Layout;
import io.stayput.resize.Plan;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.ResizeResult;
import io.stayput.resize.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "resize", description = "Plan a resize and, with --execute, perform or finish it.")
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class ResizeCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private EngineOptions engine;

  @Option(names = "--topic", paramLabel = "TOPIC", description = "A topic to resize. Repeatable.")
  private List<String> topics = new ArrayList<>();

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "The count afterwards. Required, with --topic, unless --abort is given.")
  private @Nullable Integer partitions;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description =
          "The layout today. Default: the recorded one, or else murmur2, which is stock Kafka.")
  private @Nullable Layout layout;

  @Option(
      names = "--to-layout",
      paramLabel = "LAYOUT",
      description = "The layout afterwards, if it is another.")
  private @Nullable Layout toLayout;

  @Mixin private AppOptions apps;

  @Option(
      names = "--keep-topic",
      paramLabel = "TOPIC",
      description =
          "A repartition topic whose count the app's code fixes, or a topic or PREFIX* that only looks like the app's. Repeatable.")
  private Set<String> keptTopics = new HashSet<>();

  @Option(names = "--move-records", description = "Also move the live records of compacted topics.")
  private boolean moveRecords;

  @Option(
      names = "--external-grow",
      description = "Wait for something else, such as Terraform, to grow the topics.")
  private boolean externalGrow;

  @Option(
      names = "--max-bytes-per-second",
      paramLabel = "N",
      description = "Limit reading and writing, together, to spare a busy cluster.")
  private long maxBytesPerSecond = Long.MAX_VALUE;

  @Option(
      names = "--producer-wait",
      paramLabel = "TIME",
      converter = TimeSpan.class,
      description =
          "Wait this long for producers with the layout in their config to notice growth. Default: 7m, if the app has it there too.")
  private @Nullable Duration producerWait;

  @Option(
      names = "--grace",
      paramLabel = "TIME",
      converter = TimeSpan.class,
      description = "The app's shortest grace period, which must be longer than that wait.")
  private Duration grace = Duration.ZERO;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = TimeSpan.class,
      defaultValue = "10m",
      description = "The limit for each wait, such as 90s or 2h. Default: ${DEFAULT-VALUE}.")
  private Duration timeout;

  @Option(
      names = "--accept-inexact",
      description = "Finish although records already written rule out an exact result.")
  private boolean acceptInexact;

  @Option(
      names = "--abort",
      description = "Back out of the unfinished live resize, which works until its cut.")
  private boolean abort;

  @Option(names = "--execute", description = "Do it. Without this, nothing changes.")
  private boolean execute;

  @Mixin private ReportOption report;
  @Mixin private Output output;

  @Override
  public void run() {
    if (abort) {
      Status status = engine.call(output, it -> it.abort(execute, topics));
      output.print(status, out -> ResizeText.printAbort(status, out));
      return;
    }
    ResizeRequest request = request();
    if (execute) {
      ResizeResult result =
          engine.call(
              output, it -> it.resize(request, plan -> ResizeText.print(plan, output.err())));
      output.print(result, out -> ResizeText.print(result, acceptInexact, out));
      writeReport(result);
    } else {
      Plan plan = engine.call(output, it -> it.plan(request));
      output.print(
          plan,
          out -> {
            ResizeText.print(plan, out);
            out.println("Nothing has changed. Add --execute to do it.");
          });
      report.write(output, () -> Pages.of(plan, topics));
    }
  }

  private void writeReport(ResizeResult result) {
    if (!result.steps().isEmpty()) {
      List<String> remarks = acceptInexact ? List.of(ResizeText.INEXACT) : List.of();
      report.write(output, () -> Pages.of(result, topics, remarks));
    } else if (report.isGiven()) {
      // It would replace the report of the run that did the work.
      output.err().println("No report was written, since this run had nothing to do.");
    }
  }

  private ResizeRequest request() {
    if (topics.isEmpty() || partitions == null) {
      throw new ParameterException(
          command.commandLine(),
          "Missing required option: "
              + (topics.isEmpty() ? "'--topic=TOPIC'" : "'--partitions=N'"));
    }
    try {
      return ResizeRequest.of(topics, partitions)
          .withApplications(apps.ids())
          .withLayout(layout)
          .withToLayout(toLayout)
          .withHints(apps.hints(keptTopics))
          .withMoveRecords(moveRecords)
          .withExternalGrow(externalGrow)
          .withMaxBytesPerSecond(maxBytesPerSecond)
          .withProducerWait(producerWait)
          .withGrace(grace)
          .withTimeout(timeout)
          .withAcceptInexact(acceptInexact);
    } catch (Refusal e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }
}
