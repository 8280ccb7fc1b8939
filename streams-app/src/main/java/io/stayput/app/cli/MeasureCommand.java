package io.stayput.app.cli;

import io.stayput.app.keys.KeySample;
import io.stayput.app.measure.Measurement;
import io.stayput.app.measure.Report;
import io.stayput.app.measure.Workload;
import io.stayput.placement.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "measure",
    description = {
      "Resize a real Streams app under each layout, and measure what moved.",
      "With no options, it plays the US flights of 2008 on an embedded broker.",
      "It writes " + ReportOption.DEFAULT_FILE + " unless --report names another file."
    })
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class MeasureCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(names = "--from", paramLabel = "N", description = "Partitions before. Default: 4.")
  private int from = 4;

  @Option(names = "--to", paramLabel = "M", description = "Partitions after. Default: one more.")
  private @Nullable Integer to;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description =
          "A layout to measure; repeat for several. Default: murmur2 (Kafka's own), jump, ring"
              + " and an adopted topic on slots.")
  private List<Layout> layouts = new ArrayList<>();

  @Mixin private KeyOptions keys;
  @Mixin private ReportOption page;
  @Mixin private Output output;

  @ArgGroup(exclusive = false, heading = "%nTo use a cluster instead of the embedded broker:%n")
  private @Nullable ClusterOptions cluster;

  @Override
  public Integer call() {
    Measurement measurement = measurement();
    Optional<KeySample> given = keys.sample();
    Workload workload = given.map(Workload::of).orElseGet(Workload::flights);
    KeySample sample = given.orElseGet(KeySample::flights);
    output.leftOut("Rows", sample.keylessRows());
    return CtrlC.unwinding(output.err(), () -> measure(measurement, workload, sample));
  }

  private Measurement measurement() {
    try {
      return new Measurement(from, to == null ? from + 1 : to, layouts);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }

  private int measure(Measurement measurement, Workload workload, KeySample sample) {
    Report report;
    try (ConsoleProgress progress = output.progress()) {
      report =
          cluster == null
              ? measurement.runEmbedded(workload, progress)
              : measurement.run(cluster.clientConfig(), workload, progress);
    }
    output.print(report, out -> new MeasureText(report, out).print());
    page.writeAlways(output, Pages.of(report, sample));
    if (report.exact()) {
      return ExitCode.OK;
    }
    output.err().println("Stored values were wrong after a migration. Do not rely on it here.");
    return Failures.FAILED;
  }
}
