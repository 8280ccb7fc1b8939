package io.stayput.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.stayput.app.keys.KeySample;
import io.stayput.control.ControlRecord;
import io.stayput.placement.BoundedLoad;
import io.stayput.placement.KeyLoad;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.Refusal;
import io.stayput.resize.TopicLayout;
import io.stayput.resize.audit.TopicSample;
import io.stayput.resize.engine.Engine;
import java.util.List;
import java.util.Objects;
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
    name = "balance",
    description = "Compute a layout under which no partition gets much more traffic than the mean.")
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class BalanceCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--epsilon",
      paramLabel = "E",
      description = "Allow a partition 1 + E times the mean. Default: ${DEFAULT-VALUE}.")
  private double epsilon = 0.05;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description =
          "The layout to start from. Default: the topic's recorded one, or for keys, slots. Not ketama or redis.")
  private @Nullable Layout layout;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "The partition count, up to 16,384. Default: the one that the topic uses.")
  private @Nullable Integer partitions;

  @Mixin private KeyOptions keys;

  @ArgGroup(exclusive = false, heading = "%nTo take the traffic from a topic:%n")
  private @Nullable TopicSource source;

  @Mixin private Output output;

  private static final class TopicSource extends TopicOptions {
    @Option(
        names = "--control-topic",
        paramLabel = "TOPIC",
        description = EngineOptions.CONTROL_TOPIC)
    private String controlTopic = ControlRecord.DEFAULT_TOPIC;
  }

  @Override
  public Integer call() {
    TopicSource topic = source;
    if (topic != null) {
      keys.requireNone();
    }
    Balance balance;
    try {
      balance =
          topic == null
              ? ofKeys(keys.sample().orElseGet(KeySample::flights))
              : EngineOptions.call(
                  topic.cluster(), topic.controlTopic, output, engine -> ofTopic(engine, topic));
    } catch (IllegalArgumentException e) {
      throw usage(String.valueOf(e.getMessage()));
    }
    output.print(balance, balance::print);
    return balance.met() ? ExitCode.OK : Failures.FAILED;
  }

  private Balance ofKeys(KeySample sample) {
    if (partitions == null) {
      throw usage("Give the partition count with --partitions, or a topic with --topic.");
    }
    List<KeyLoad> traffic =
        sample.weights().entrySet().stream()
            .map(key -> new KeyLoad(key.getKey().getBytes(UTF_8), key.getValue()))
            .toList();
    output.leftOut("Rows", sample.keylessRows());
    Layout from = Objects.requireNonNullElseGet(layout, () -> Layout.parse("slots"));
    return Balance.of(sample.name(), BoundedLoad.compute(from, partitions, traffic, epsilon), 0);
  }

  private Balance ofTopic(Engine engine, TopicSource topic) {
    TopicLayout recorded = engine.layout(topic.name());
    if (layout == null && recorded.layout().isEmpty()) {
      throw new Refusal(
          "%s has no recorded layout. Give the one that its producers use with --layout; 'stayput"
              + " audit' names it.",
          topic.name());
    }
    Optional<Layout> inUse =
        Optional.of(recorded.layout()).filter(text -> !text.isEmpty()).map(Layout::parse);
    Layout given = Objects.requireNonNullElseGet(layout, () -> inUse.get().withoutPartitions());
    int used =
        given
            .partitions()
            .orElse(inUse.map(it -> it.partitions().orElseThrow()).orElse(recorded.partitions()));
    int count = Objects.requireNonNullElse(partitions, used);
    Layout from =
        count < recorded.partitions() ? given.withPartitions(count) : given.withoutPartitions();

    List<TopicSample.Sighting> seen = topic.sample(engine).sightings();
    List<KeyLoad> traffic =
        seen.stream().map(key -> new KeyLoad(key.key().get(), key.records())).toList();
    BoundedLoad result = BoundedLoad.compute(from, count, traffic, epsilon);
    Placement today = given.placement(used);
    long elsewhere =
        seen.stream()
            .filter(key -> today.partition(key.key().get()) != key.partition())
            .mapToLong(TopicSample.Sighting::records)
            .sum();
    return Balance.of(topic.name(), result, elsewhere);
  }

  private ParameterException usage(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
