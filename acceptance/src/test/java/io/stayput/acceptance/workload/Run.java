package io.stayput.acceptance.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.FeatureTopology.Topics;
import io.stayput.acceptance.workload.Outcome.Result;
import io.stayput.acceptance.workload.Outcome.Snapshot;
import io.stayput.acceptance.workload.Scenario.Shape;
import io.stayput.acceptance.workload.Workload.Input;
import io.stayput.acceptance.workload.Workload.Round;
import io.stayput.placement.Placement;
import io.stayput.resize.Hints;
import io.stayput.resize.ResizeRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.Topology;

/** One scenario on the shared broker, from empty topics to the final flush. */
public final class Run {
  /** Keys can return to a partition, which only a join store on disk takes without duplicates. */
  public static final Hints JOINS_ON_DISK =
      new Hints(
          Map.of(),
          Map.of("pairs-outer-this-join-store", "window", "pairs-outer-other-join-store", "window"),
          null,
          Set.of());

  private final Scenario scenario;
  private final Workload workload;
  private final Procedure procedure;
  private final String id = TestCluster.uniqueName("run");
  private final Topics topics = topicsOf(id);
  private final TestApp app;
  private final List<Snapshot> snapshots = new ArrayList<>();
  private volatile Shape shape;
  private int round;

  private Run(Scenario scenario, Workload workload, Procedure procedure) {
    this.scenario = scenario;
    this.workload = workload;
    this.procedure = procedure;
    shape = scenario.start();
    app = new TestApp(id, inputs(), config -> FeatureTopology.build(scenario, topics, config));
    scenario.traits().forEach(trait -> app.configure(trait.settings));
  }

  public static Outcome of(Scenario scenario, Workload workload, Procedure procedure) {
    assertThat(scenario.resizes())
        .as("one between any two rounds")
        .hasSize(workload.rounds().size() - 1);
    Run run = new Run(scenario, workload, procedure);
    try (TestApp closed = run.app) {
      return run.execute();
    }
  }

  /** The topology of a run's app, for an instance in another process. */
  public static Topology topology(String id, Scenario scenario, Properties config) {
    return FeatureTopology.build(scenario, topicsOf(id), config);
  }

  private static Topics topicsOf(String id) {
    return new Topics(id + ".events", id + ".profiles", id + ".results");
  }

  public Scenario scenario() {
    return scenario;
  }

  public TestApp app() {
    return app;
  }

  /** The topics to resize. The second is compacted. */
  public List<String> inputs() {
    return List.of(topics.events(), topics.profiles());
  }

  public String controlTopic() {
    return id + ".control";
  }

  public Shape shape() {
    return shape;
  }

  /** What an operator who knows this app would ask for, to take it to the next shape. */
  public ResizeRequest request(Shape next) {
    Hints joins = scenario.has(Trait.IN_MEMORY) ? Hints.NONE : JOINS_ON_DISK;
    boolean keysReturn = !shape.layout().isConsistent() && !shape.equals(scenario.start());
    return ResizeRequest.of(inputs(), next.partitions())
        .withApplications(List.of(id))
        .withLayout(shape.layout())
        .withToLayout(next.layout().equals(shape.layout()) ? null : next.layout())
        .withHints(keysReturn ? joins : Hints.NONE)
        .withMoveRecords(scenario.has(Trait.SOURCE_TABLE));
  }

  public void reached(Shape next) {
    Placement placement = next.placement();
    assertThat(
            Workload.tickKeys().stream()
                .map(k -> placement.partition(k.getBytes(UTF_8)))
                .distinct())
        .as("partitions that get a tick")
        .hasSize(placement.partitions());
    shape = next;
  }

  /** Starts the app on the current layout, and notes what its stores hold once it has caught up. */
  public void startApp() {
    app.configure(procedure.appSettings(id, shape.layout()));
    app.start(scenario.has(Trait.STANDBYS) ? 2 : 1);
    takeSnapshot();
  }

  private Outcome execute() {
    TestCluster.createTopic(topics.events(), shape.partitions());
    TestCluster.createTopic(
        topics.profiles(), shape.partitions(), Map.of("cleanup.policy", "compact"));
    TestCluster.createTopic(topics.results(), 1);
    reached(shape);
    write(workload.rounds().get(0));
    startApp();
    for (List<Shape> shapes : scenario.resizes()) {
      Round next = workload.rounds().get(round + 1);
      procedure.resize(this, shapes, () -> write(next));
      round++;
      takeSnapshot();
    }
    write(workload.flush());
    app.awaitCaughtUp();
    List<Result> results =
        TopicRecords.readAll(topics.results()).stream().map(Run::result).toList();
    return new Outcome(scenario, workload.eventCounts(), results, snapshots);
  }

  private void takeSnapshot() {
    app.awaitCaughtUp();
    long now = workload.rounds().get(round).end();
    int used = shape.placement().partitions();
    snapshots.add(new Snapshot(round, shape, StoreContents.read(app, scenario, used, now)));
  }

  private void write(Round input) {
    TopicRecords.write(
        procedure.producerSettings(id, shape.layout()),
        Stream.concat(
                records(topics.events(), input.events()),
                records(topics.profiles(), input.profiles()))
            .peek(record -> procedure.pace()));
  }

  private static Stream<ProducerRecord<String, String>> records(String topic, List<Input> inputs) {
    return inputs.stream()
        .map(in -> new ProducerRecord<>(topic, null, in.timestamp(), in.key(), in.value()));
  }

  private static Result result(ConsumerRecord<String, String> record) {
    String[] key = record.key().split(" ", 2);
    return new Result(Feature.valueOf(key[0]), key[1], record.value(), record.timestamp());
  }
}
