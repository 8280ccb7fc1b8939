package io.stayput.app.cli;

import io.stayput.app.keys.KeySample;
import io.stayput.app.measure.LiveReport;
import io.stayput.app.measure.Measurement;
import io.stayput.app.measure.Report;
import io.stayput.app.measure.Workload;
import io.stayput.placement.Layout;
import io.stayput.resize.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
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
  private static final int DEFAULT_RATE = 5_000;
  private static final int MAX_RATE = 1_000_000;

  @Spec private CommandSpec command;

  @Option(names = "--from", paramLabel = "N", description = "Partitions before. Default: 4.")
  private int from = 4;

  @Option(
      names = "--to",
      paramLabel = "M",
      description = "Partitions after, up to 500. Default: one more.")
  private @Nullable Integer to;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description =
          "A layout to measure; repeat for several. Default: murmur2 (Kafka's own), jump, ring"
              + " and 'slots adopt=murmur2:N'.")
  private List<Layout> layouts = new ArrayList<>();

  @Option(
      names = "--live",
      description =
          "Resize the app while it runs under a steady load, and record its throughput and delay.")
  private boolean live;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description =
          "With --live, the events sent each second, up to a million. Default: "
              + DEFAULT_RATE
              + ".")
  private @Nullable Integer rate;

  @Mixin private KeyOptions keys;
  @Mixin private ReportOption page;
  @Mixin private Output output;

  @ArgGroup(exclusive = false, heading = "%nTo use a cluster instead of the embedded broker:%n")
  private @Nullable ClusterOptions cluster;

  @Override
  public Integer call() {
    Measurement measurement = measurement();
    checkRate();
    Optional<KeySample> given = keys.sample();
    Workload workload = given.map(Workload::of).orElseGet(Workload::flights);
    KeySample sample = given.orElseGet(KeySample::flights);
    output.leftOut("Rows", sample.keylessRows());
    return CtrlC.unwinding(
        output.err(),
        () ->
            live
                ? measureLive(measurement, workload, sample)
                : measure(measurement, workload, sample));
  }

  private void checkRate() {
    if (rate != null && !live) {
      throw new ParameterException(command.commandLine(), "--rate needs --live.");
    }
    if (rate != null && (rate < 1 || rate > MAX_RATE)) {
      throw new ParameterException(
          command.commandLine(),
          "--rate must be from 1 to " + Figures.count(MAX_RATE) + ", not " + rate + ".");
    }
  }

  private Measurement measurement() {
    try {
      return new Measurement(from, to == null ? from + 1 : to, layouts);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }

  private int measure(Measurement measurement, Workload workload, KeySample sample) {
    Report report = onCluster((config, progress) -> measurement.run(config, workload, progress));
    output.print(report, out -> new MeasureText(report, out).print());
    page.writeAlways(output, Pages.of(report, sample));
    return exitCode(report.exact());
  }

  private int measureLive(Measurement measurement, Workload workload, KeySample sample) {
    int perSecond = rate == null ? DEFAULT_RATE : rate;
    LiveReport report =
        onCluster((config, progress) -> measurement.runLive(config, workload, perSecond, progress));
    output.print(report, out -> new LiveMeasureText(report, out).print());
    page.writeAlways(output, Pages.of(report, sample));
    return exitCode(report.exact());
  }

  private <T> T onCluster(BiFunction<Map<String, Object>, Progress, T> run) {
    try (ConsoleProgress progress = output.progress()) {
      return cluster == null
          ? Measurement.onEmbeddedBroker(progress, config -> run.apply(config, progress))
          : run.apply(cluster.clientConfig(), progress);
    }
  }

  private int exitCode(boolean exact) {
    if (exact) {
      return ExitCode.OK;
    }
    output.err().println(Sentences.WRONG_VALUES);
    return Failures.FAILED;
  }
}
