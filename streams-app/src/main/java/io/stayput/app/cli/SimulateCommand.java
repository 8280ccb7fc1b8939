package io.stayput.app.cli;

import io.stayput.app.keys.KeySample;
import io.stayput.app.keys.WeightedKey;
import io.stayput.app.simulate.Forecast;
import io.stayput.app.simulate.Simulation;
import io.stayput.control.ControlRecord;
import io.stayput.placement.Layout;
import io.stayput.resize.audit.TopicSample;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "simulate",
    description = {
      "Show what a resize would do to your keys under each layout, without a broker.",
      "With no options, it takes the US flights of 2008 from 12 to 13 partitions."
    })
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class SimulateCommand implements Runnable {
  private static final int DEFAULT_FROM = 12;

  @Spec private CommandSpec command;

  @Option(
      names = "--from",
      paramLabel = "N",
      description = "Partitions before. Default: 12, or those of --topic.")
  private @Nullable Integer from;

  @Option(
      names = "--to",
      paramLabel = "M",
      description = "Partitions after, more or fewer, up to 16,384. Default: one more.")
  private @Nullable Integer to;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description =
          "A layout to simulate; repeat for several. Default: murmur2 (Kafka's own), "
              + "'slots adopt=murmur2:N', slots, jump and ring.")
  private List<Layout> layouts = new ArrayList<>();

  @Mixin private KeyOptions keys;
  @Mixin private ReportOption report;
  @Mixin private Output output;

  @ArgGroup(exclusive = false, heading = "%nTo take the keys from a topic:%n")
  private @Nullable TopicOptions topic;

  @Override
  public void run() {
    if (topic == null) {
      Simulation simulation = simulation(DEFAULT_FROM);
      KeySample sample = keys.sample().orElseGet(KeySample::flights);
      output.leftOut("Rows", sample.keylessRows());
      show(simulation, sample.name(), WeightedKey.of(sample));
    } else {
      keys.requireNone();
      TopicSample sample =
          EngineOptions.call(topic.cluster(), ControlRecord.DEFAULT_TOPIC, output, topic::sample);
      output.leftOut("Records", sample.nullKeys());
      show(
          simulation(sample.partitions()),
          "a sample of topic " + sample.topic(),
          WeightedKey.of(sample));
    }
  }

  private Simulation simulation(int defaultFrom) {
    int before = from == null ? defaultFrom : from;
    try {
      return new Simulation(before, to == null ? before + 1 : to, layouts);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }

  private void show(Simulation simulation, String source, List<WeightedKey> weighted) {
    Forecast forecast = simulation.run(source, weighted);
    output.print(forecast, out -> new SimulateText(forecast, out).print());
    report.write(output, () -> Pages.of(forecast, weighted));
  }
}
