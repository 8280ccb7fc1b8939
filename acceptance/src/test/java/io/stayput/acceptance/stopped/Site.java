package io.stayput.acceptance.stopped;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.app.broker.Topics;
import io.stayput.placement.Layout;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.engine.Engine;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** One test's input, app and control topic, whose names all start with its id. */
final class Site {
  static final int KEYS = 120;

  final String app = TestCluster.uniqueName("site");
  final String input = app + ".in";
  final String control = app + ".control";
  final String changelog = changelog("seen");
  private final Admin admin;
  private final Map<String, Object> client;

  Site() {
    this(TestCluster.admin(), TestCluster.clientConfig());
  }

  Site(Admin admin, Map<String, Object> client) {
    this.admin = admin;
    this.client = client;
  }

  /** What a stopped app leaves behind once it has stored the value "a" for every key. */
  Site plant(String layout, int partitions) {
    fill(input, layout, partitions, Map.of());
    plantStore(changelog, layout, partitions);
    commit(app, input);
    return this;
  }

  void plantStore(String topic, String layout, int partitions) {
    fill(topic, layout, partitions, Map.of("cleanup.policy", "compact"));
  }

  void fill(String topic, String layout, int partitions, Map<String, String> config) {
    create(topic, partitions, config);
    write(topic, layout, partitions, "a");
  }

  void create(String topic, int partitions, Map<String, String> config) {
    new Topics(admin).create(topic, partitions, config);
  }

  /** Changes a topic's setting, and returns once the broker has it. */
  void configure(String topic, String name, String value) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    AlterConfigOp set = new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
    join(admin.incrementalAlterConfigs(Map.of(resource, List.of(set))).all());
    await()
        .pollInterval(Duration.ofMillis(20))
        .until(
            () ->
                join(admin.describeConfigs(List.of(resource)).all())
                    .get(resource)
                    .get(name)
                    .value(),
            value::equals);
  }

  String changelog(String store) {
    return app + "-" + store + "-changelog";
  }

  static List<String> keys() {
    return IntStream.range(0, KEYS).mapToObj(i -> "key-" + i).toList();
  }

  static int owner(String key, String layout, int partitions) {
    return Layout.parse(layout).placement(partitions).partition(key.getBytes(UTF_8));
  }

  /** A key that changes partition between the two counts. */
  static String movingKey(String layout, int from, int to) {
    return keys().stream()
        .filter(key -> owner(key, layout, from) != owner(key, layout, to))
        .findFirst()
        .orElseThrow();
  }

  /** Writes the value once for each key. */
  void write(String topic, String layout, int partitions, String value) {
    send(
        keys().stream()
            .map(key -> new ProducerRecord<>(topic, owner(key, layout, partitions), key, value))
            .toList());
  }

  void put(String topic, int partition, String key, String value) {
    send(List.of(new ProducerRecord<>(topic, partition, key, value)));
  }

  void send(List<ProducerRecord<String, String>> records) {
    TopicRecords.write(client, records);
  }

  /** Commits the ends of the topics, as a Streams app that has caught up. */
  void commit(String group, String... topics) {
    commitWith(streamsCommit(1_000), group, topics);
  }

  /** The metadata of a Streams commit. */
  static String streamsCommit(long streamTime) {
    return Base64.getEncoder()
        .encodeToString(ByteBuffer.allocate(9).put((byte) 1).putLong(streamTime).array());
  }

  void commitWith(String metadata, String group, String... topics) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    ends(List.of(topics))
        .forEach((at, end) -> offsets.put(at, new OffsetAndMetadata(end, metadata)));
    join(admin.alterConsumerGroupOffsets(group, offsets).all());
  }

  Map<TopicPartition, OffsetAndMetadata> offsets(String group) {
    return join(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
  }

  int partitions(String topic) {
    return ends(List.of(topic)).size();
  }

  private Map<TopicPartition, Long> ends(Collection<String> topics) {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    join(admin.describeTopics(topics).allTopicNames())
        .forEach(
            (name, topic) ->
                topic
                    .partitions()
                    .forEach(
                        p ->
                            latest.put(
                                new TopicPartition(name, p.partition()), OffsetSpec.latest())));
    Map<TopicPartition, Long> ends = new HashMap<>();
    join(admin.listOffsets(latest).all()).forEach((at, end) -> ends.put(at, end.offset()));
    return ends;
  }

  /** Every partition of the site with its end, and the app's offsets. */
  List<Object> footprint() {
    return footprint(topic -> true);
  }

  List<Object> footprint(Predicate<String> included) {
    List<String> topics =
        join(admin.listTopics().names()).stream()
            .filter(name -> name.startsWith(app))
            .filter(included)
            .toList();
    return List.of(ends(topics), offsets(app));
  }

  /** The arguments of a command on this site. */
  List<String> line(String command, String... arguments) {
    List<String> line =
        new ArrayList<>(
            List.of(
                command,
                "--bootstrap-server",
                client.get("bootstrap.servers").toString(),
                "--control-topic",
                control));
    line.addAll(List.of(arguments));
    return line;
  }

  List<String> resizeLine(int partitions, String... more) {
    List<String> line =
        line("resize", "--topic", input, "--application-id", app, "--partitions", "" + partitions);
    line.addAll(List.of(more));
    return line;
  }

  CommandRun run(String command, String... arguments) {
    return run(line(command, arguments));
  }

  static CommandRun run(List<String> line) {
    return CommandRun.stayput(line.toArray(String[]::new));
  }

  static List<String> executing(List<String> line) {
    return Stream.concat(line.stream(), Stream.of("--execute")).toList();
  }

  CommandRun plan(int partitions, String... more) {
    return succeeds(run(resizeLine(partitions, more)));
  }

  CommandRun tryResize(int partitions, String... more) {
    return run(executing(resizeLine(partitions, more)));
  }

  CommandRun resize(int partitions, String... more) {
    return succeeds(tryResize(partitions, more));
  }

  CommandRun verify(String... more) {
    List<String> line = line("verify", "--application-id", app);
    line.addAll(List.of(more));
    return run(line);
  }

  JsonNode status() {
    return succeeds(run("status", "--json")).json();
  }

  static CommandRun succeeds(CommandRun run) {
    assertThat(run.exitCode()).as("%s", run).isZero();
    return run;
  }

  static void fails(CommandRun run, String... phrases) {
    assertThat(run.exitCode()).as("%s", run).isOne();
    assertThat(run.out() + run.err()).contains(phrases).doesNotContain("\tat ");
  }

  /** Both the plan and the execution are refused with these phrases, and nothing changes. */
  void assertRefused(List<String> line, String... phrases) {
    List<Object> before = footprint();
    fails(run(line), phrases);
    fails(run(executing(line)), phrases);
    assertThat(footprint()).isEqualTo(before);
  }

  /** Each key has this value in its owner's partition, and nothing else is live. */
  static void assertHolds(String topic, String layout, int partitions, String value) {
    Map<String, String> expected = new TreeMap<>();
    keys().forEach(key -> expected.put(owner(key, layout, partitions) + " " + key, value));
    assertThat(live(topic)).as(topic).isEqualTo(expected);
  }

  /** The live values, by partition and key. */
  static Map<String, String> live(String topic) {
    Map<String, String> live = new TreeMap<>();
    TopicRecords.readAll(topic)
        .forEach(
            record ->
                live.compute(
                    record.partition() + " " + record.key(), (key, old) -> record.value()));
    return live;
  }

  ResizeRequest request(int partitions) {
    return ResizeRequest.of(List.of(input), partitions).withApplications(List.of(app));
  }

  /** Resizes in this thread, so that {@code progress} can interfere at a chosen moment. */
  void resize(ResizeRequest request, Progress progress) {
    resize(client, request, progress);
  }

  void resize(Map<String, Object> settings, ResizeRequest request, Progress progress) {
    try (Engine engine = Engine.connect(settings, control, progress)) {
      engine.resize(request);
    }
  }

  /** Runs {@code action} once, as the step that starts with these words begins. */
  static Progress at(String step, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    return (description, total) -> {
      if (description.startsWith(step) && !done.getAndSet(true)) {
        action.run();
      }
    };
  }

  /** Runs {@code action} once, when half of the step is done. */
  static Progress halfway(String step, Runnable action) {
    return new Progress() {
      private long left;

      @Override
      public synchronized void step(String description, long total) {
        left = description.startsWith(step) ? total / 2 : 0;
      }

      @Override
      public synchronized void advance(long amount) {
        if (left > 0) {
          left -= amount;
          if (left <= 0) {
            action.run();
          }
        }
      }
    };
  }

  void crashAt(String step, ResizeRequest request) {
    assertThatThrownBy(
            () ->
                resize(
                    request,
                    at(
                        step,
                        () -> {
                          throw new Crash();
                        })))
        .isInstanceOf(Crash.class);
  }

  static <T> T join(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }

  /** Ends a run where it stands. */
  static final class Crash extends RuntimeException {}
}
