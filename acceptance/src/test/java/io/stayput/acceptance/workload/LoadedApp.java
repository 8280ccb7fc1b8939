package io.stayput.acceptance.workload;

import static io.stayput.acceptance.CommandRun.stayput;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.Outcome.Result;
import io.stayput.acceptance.workload.Outcome.Snapshot;
import io.stayput.acceptance.workload.Scenario.Shape;
import io.stayput.placement.Layout;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.engine.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/**
 * An app under steady load that follows resizes, on Kafka's default client settings. It has a store
 * on its input, and two cached aggregations, each behind a repartition topic.
 */
public final class LoadedApp implements AutoCloseable {
  private static final Map<String, Object> KAFKA_DEFAULTS =
      Map.of(
          "commit.interval.ms", 30_000,
          "statestore.cache.max.bytes", 10 << 20,
          "producer.linger.ms", 100,
          "consumer.fetch.max.wait.ms", 500,
          "main.consumer.heartbeat.interval.ms", 3_000);

  private final String id = TestCluster.uniqueName("live");
  private final Load load = new Load();
  private final TestApp app =
      new TestApp(id, List.of(input()), config -> topology(id, UnaryOperator.identity()));

  /** Makes the topics and the control topic. The input has no recorded layout yet. */
  public LoadedApp(int partitions, Map<String, ?> settings) {
    TestCluster.createTopic(input(), partitions);
    TestCluster.createTopic(id + ".results", 1);
    TestCluster.createTopic(controlTopic(), 1, Map.of("cleanup.policy", "compact"));
    app.configure(KAFKA_DEFAULTS)
        .configure(WhileRunning.supplier(controlTopic()))
        .configure(settings);
  }

  /** {@code onEvent} sees each event's number first, and returns the number to go on with. */
  public static Topology topology(String id, UnaryOperator<String> onEvent) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.addStateStore(
        Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore("plain"), Serdes.String(), Serdes.String()));
    KStream<String, String> events = builder.stream(id + ".events");
    events.processValues(() -> new Remember(onEvent), "plain").to(id + ".results");
    events
        .groupBy((key, value) -> "of-" + key, Grouped.as("by-name"))
        .count(Materialized.as("regrouped"))
        .toStream()
        .groupBy(
            (key, count) -> "max-" + key, Grouped.with("by-max", Serdes.String(), Serdes.Long()))
        .reduce(Math::max, Materialized.as("highest"));
    return builder.build();
  }

  public String id() {
    return id;
  }

  public String input() {
    return id + ".events";
  }

  public String controlTopic() {
    return id + ".control";
  }

  public TestApp app() {
    return app;
  }

  /** More instances of the same app, which start and stop by themselves. */
  public TestApp others(UnaryOperator<String> onEvent) {
    return new TestApp(id, List.of(input()), config -> topology(id, onEvent))
        .configure(app.settings());
  }

  public Load load() {
    return load;
  }

  public void addProducer(Map<String, ?> settings) {
    Map<String, Object> all = new HashMap<>(WhileRunning.follower(controlTopic()));
    all.putAll(settings);
    load.add(input(), all);
  }

  /** Starts instances, and returns once they all run. */
  public void start(int instances) {
    app.start(instances);
    app.awaitThat(
        "runs",
        () ->
            app.instances().stream()
                .allMatch(instance -> instance.state() == KafkaStreams.State.RUNNING));
  }

  /** Runs a command on this app's cluster and control topic. */
  public CommandRun command(String name, String... arguments) {
    return stayput(CommandRun.line(name, controlTopic(), arguments).toArray(String[]::new));
  }

  public ResizeRequest request(int partitions) {
    return ResizeRequest.of(List.of(input()), partitions)
        .withApplications(List.of(id))
        .withTimeout(Duration.ofMinutes(2));
  }

  public Engine engine(Progress progress) {
    return Engine.connect(TestCluster.clientConfig(), controlTopic(), progress);
  }

  /** Stops the load, lets the app finish, and holds the whole run to the guarantees. */
  public void assertExact() {
    check(false);
  }

  /** For an at-least-once app that has lost an instance, and so has counted some events twice. */
  public void assertExactButForRepeats() {
    check(true);
  }

  private void check(boolean repeats) {
    Map<String, Integer> sent = new HashMap<>(load.finish());
    // Only the topic can tell what a killed producer has sent.
    TopicRecords.readAll(input())
        .forEach(event -> sent.merge(event.key(), Integer.valueOf(event.value()), Math::max));
    Layout layout;
    try (Engine engine = engine(Progress.NONE)) {
      layout = Layout.parse(engine.layout(input()).layout());
    }
    Shape shape = new Shape(layout, layout.partitions().orElseThrow());
    // Only commits flush the caches, so the last word is had by instances that commit often.
    app.stop();
    app.configure(Map.of("commit.interval.ms", 100)).start(1);
    app.awaitCaughtUp();

    Scenario scenario = new Scenario(shape, List.of(), Set.of(), Set.of(Feature.KEY_VALUE));
    List<StoreContents.Entry> entries = new ArrayList<>();
    Map<String, Integer> expected = new TreeMap<>();
    sent.forEach(
        (key, count) ->
            Stream.of(key, "of-" + key, "max-of-" + key)
                .forEach(name -> expected.put(name, count)));
    for (String store : List.of("plain", "regrouped", "highest")) {
      entries.addAll(StoreContents.read(app, store, shape.partitions()));
    }
    List<Result> results =
        TopicRecords.readAll(id + ".results").stream()
            .map(
                record ->
                    new Result(Feature.KEY_VALUE, record.key(), record.value(), record.timestamp()))
            .toList();
    Outcome outcome =
        new Outcome(scenario, sent, results, List.of(new Snapshot(0, shape, entries)));

    assertThat(Guarantees.inOrder(outcome)).isEmpty();
    assertThat(Guarantees.nothingLost(outcome)).isEmpty();

    assertThat(Guarantees.oneOwnerPerKey(outcome)).isEmpty();
    assertThat(results.stream().filter(result -> repeats ? step(result) > 1 : step(result) != 1))
        .as("events that met partial state")
        .isEmpty();
    Map<String, Integer> stored =
        entries.stream()
            .collect(
                Collectors.toMap(
                    StoreContents.Entry::key,
                    entry -> Integer.valueOf(entry.content().split(" ", 2)[0])));
    if (repeats) {
      stored.replaceAll(
          (key, count) ->
              sent.containsKey(key) ? count : Math.min(count, expected.getOrDefault(key, 0)));
    } else {
      assertThat(Guarantees.nothingRepeated(outcome)).isEmpty();
    }
    assertThat(stored).containsExactlyInAnyOrderEntriesOf(expected);
  }

  /** How far an event's number is ahead of the one that it found in the store. */
  private static int step(Result result) {
    String[] words = result.value().split(" ", -1);
    return Integer.parseInt(words[0]) - Integer.parseInt(words[2]);
  }

  @Override
  public void close() {
    try (app) {
      load.close();
    }
  }

  private static final class Remember implements FixedKeyProcessor<String, String, String> {
    private FixedKeyProcessorContext<String, String> context;
    private KeyValueStore<String, String> store;
    private final UnaryOperator<String> onEvent;

    Remember(UnaryOperator<String> onEvent) {
      this.onEvent = onEvent;
    }

    @Override
    public void init(FixedKeyProcessorContext<String, String> given) {
      context = given;
      store = given.getStateStore("plain");
    }

    @Override
    public void process(FixedKeyRecord<String, String> event) {
      String number = onEvent.apply(event.value());
      String before = Objects.requireNonNullElse(store.get(event.key()), "0");
      store.put(event.key(), number);
      context.forward(event.withValue(number + " after " + before));
    }
  }
}
