package io.stayput.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.StayputPartitioner;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.placement.Layout;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.engine.Engine;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** State that cannot move exactly is refused before anything changes, and the way out works. */
class InexactStoresIT {
  private static final List<String> KEYS = IntStream.range(0, 40).mapToObj(n -> "k" + n).toList();
  private static final Layout JUMP = Layout.parse("jump");
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Map<String, String> SETTINGS =
      Map.of("partitioner.class", StayputPartitioner.class.getName(), "stayput.layout", "jump");

  private final String id = TestCluster.uniqueName("inexact");
  private final String clicks = id + ".clicks";
  private final String prices = id + ".prices";
  private final String results = id + ".results";
  private final long start = Instant.now().truncatedTo(ChronoUnit.MINUTES).toEpochMilli();
  private List<String> inputs;
  private TestApp app;
  private Duration grace = MINUTE;

  @AfterEach
  void closeApp() {
    app.close();
  }

  @Test
  void aGraceBufferMustBeEmptied() {
    var versions = Stores.persistentVersionedKeyValueStore("prices", Duration.ofHours(1));
    define(
        List.of(clicks, prices),
        builder ->
            builder.<String, String>stream(clicks)
                .join(
                    builder.table(prices, Materialized.<String, String>as(versions)),
                    (click, price) -> click + " at " + price,
                    Joined.with(Serdes.String(), Serdes.String(), Serdes.String(), "join")
                        .withGracePeriod(grace))
                .to(results));
    write(prices, KEYS, "price", 0);
    run(KEYS, "held", 1);
    assertThat(TopicRecords.readAll(results)).isEmpty();
    assertRefused("grace buffer", KEYS.size() + " records", "Duration.ZERO");

    grace = Duration.ZERO;
    run(KEYS, "emptying", 2);
    resize(false);
    grace = MINUTE;
    run(KEYS, "after", 3);
    run(KEYS, "held again", 100);

    assertThat(TopicRecords.readAll(results))
        .extracting(record -> record.key() + " " + record.value())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of("held", "emptying", "after")
                .flatMap(click -> KEYS.stream().map(key -> key + " " + click + " at price"))
                .toList());
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "false, true"})
  void tasksMustHaveEmittedTheSameFinalResults(boolean sessions, boolean acceptInexact) {
    define(
        List.of(clicks),
        builder ->
            finalResults(builder.<String, String>stream(clicks).groupByKey(), sessions)
                .toStream((window, value) -> window.key())
                .to(results));
    write(clicks, KEYS, "first", 1);
    run(KEYS.stream().filter(InexactStoresIT::isInPartitionZero).toList(), "second", 150);
    assertRefused("final results", "closed different windows", "same timestamp");

    if (!acceptInexact) {
      run(KEYS, "second", 150);
    }
    resize(acceptInexact);
    run(KEYS, "third", 400);

    var firstWindows =
        assertThat(TopicRecords.readAll(results))
            .filteredOn(record -> record.value().equals("first"))
            .extracting(ConsumerRecord::key)
            .hasSameElementsAs(KEYS);
    if (acceptInexact) {
      firstWindows.as("what the refusal prevents").hasSizeGreaterThan(KEYS.size());
    } else {
      firstWindows.doesNotHaveDuplicates();
    }
  }

  @Test
  void aForeignKeyJoinOfWindowedRowsCannotBeRewritten() {
    define(
        List.of(clicks, prices),
        builder ->
            builder.<String, String>stream(clicks)
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeWithNoGrace(MINUTE))
                .reduce((a, b) -> b, Materialized.with(Serdes.String(), Serdes.String()))
                .join(builder.<String, String>table(prices), item -> item, (item, price) -> price));
    write(prices, KEYS, "price", 0);
    run(KEYS, "k1", 1);

    assertRefused("foreign-key join", "windowed");
  }

  private static KTable<Windowed<String>, String> finalResults(
      KGroupedStream<String, String> clicks, boolean sessions) {
    return sessions
        ? clicks
            .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(MINUTE))
            .emitStrategy(EmitStrategy.onWindowClose())
            .reduce((a, b) -> a, keptForAnHour())
        : clicks
            .windowedBy(TimeWindows.ofSizeWithNoGrace(MINUTE))
            .emitStrategy(EmitStrategy.onWindowClose())
            .reduce((a, b) -> a, keptForAnHour());
  }

  /** By default a window that stream time jumps over expires before it is emitted. */
  private static <S extends StateStore> Materialized<String, String, S> keptForAnHour() {
    return Materialized.<String, String, S>as("windows").withRetention(Duration.ofHours(1));
  }

  private static boolean isInPartitionZero(String key) {
    return JUMP.placement(2).partition(key.getBytes(StandardCharsets.UTF_8)) == 0;
  }

  private void define(List<String> topics, Consumer<StreamsBuilder> topology) {
    inputs = topics;
    inputs.forEach(topic -> TestCluster.createTopic(topic, 2));
    TestCluster.createTopic(results, 1);
    app =
        new TestApp(
                id,
                inputs,
                config -> {
                  StreamsBuilder builder = new StreamsBuilder();
                  topology.accept(builder);
                  return builder.build();
                })
            .configure(SETTINGS);
  }

  private void run(List<String> keys, String click, int second) {
    write(clicks, keys, click, second);
    app.start(1);
    app.awaitCaughtUp();
    app.stop();
  }

  private void write(String topic, List<String> keys, String value, int second) {
    long time = start + 1000L * second;
    TopicRecords.write(
        SETTINGS,
        keys.stream().map(k -> new ProducerRecord<>(topic, null, time, k, value)).toList());
  }

  private void assertRefused(String... phrases) {
    Set<String> topics = TopicRecords.internalTopics(id, "");
    topics.addAll(inputs);
    var before = TopicRecords.endOffsets(topics);
    assertThatThrownBy(() -> resize(false))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll(phrases);
    assertThat(TopicRecords.endOffsets(topics)).isEqualTo(before);
  }

  private void resize(boolean acceptInexact) {
    try (Engine engine =
        Engine.connect(TestCluster.clientConfig(), id + ".control", Progress.NONE)) {
      engine.resize(
          ResizeRequest.of(inputs, 3)
              .withApplications(List.of(id))
              .withLayout(JUMP)
              .withAcceptInexact(acceptInexact));
    }
  }
}
