package io.stayput.acceptance.keys;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.acceptance.workload.TopicRecords;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.TimeWindows;

/**
 * An app with Avro keys that counts each order's events in three ways: plainly, in a window, and
 * behind a repartition topic. It also keeps an outer join's stores, whose keys start with a time.
 */
final class OrderApp implements AutoCloseable {
  static final int ORDERS = 120;

  private static final Schema FIRST =
      SchemaBuilder.record("OrderKey")
          .fields()
          .requiredString("tenant")
          .requiredInt("id")
          .endRecord();
  private static final Schema EVOLVED =
      SchemaBuilder.record("OrderKey")
          .fields()
          .requiredLong("id")
          .optionalString("region")
          .requiredString("tenant")
          .endRecord();
  private static final Duration DAY = Duration.ofDays(1);

  private final String id = TestCluster.uniqueName("orders");
  private final long time = System.currentTimeMillis();
  private final RegistryAvro avro;
  private final boolean regroupsByText;
  private final TestApp app = new TestApp(id, List.of(input()), config -> topology());
  private int rounds;

  OrderApp(String registry, boolean regroupsByText) {
    this.avro = RegistryAvro.at(registry);
    this.regroupsByText = regroupsByText;
    TestCluster.createTopic(input(), 2);
    TestCluster.createTopic(id + ".results", 1);
    TestCluster.createTopic(controlTopic(), 1, Map.of("cleanup.policy", "compact"));
  }

  private Topology topology() {
    Serde<GenericRecord> keys = Serdes.serdeFrom(avro, avro);
    Serde<String> text = Serdes.String();
    StreamsBuilder builder = new StreamsBuilder();
    KStream<GenericRecord, String> events = builder.stream(input(), Consumed.with(keys, text));

    report("plain", events.groupByKey().count(Materialized.as("plain")).toStream());
    report(
        "windowed",
        events
            .groupByKey()
            .windowedBy(TimeWindows.ofSizeWithNoGrace(DAY))
            .count(Materialized.as("windowed"))
            .toStream((window, count) -> window.key()));
    report(
        "regrouped",
        regroupsByText
            ? events
                .groupBy((key, value) -> "" + key.get("id"), Grouped.with("again", text, text))
                .count(Materialized.as("regrouped"))
                .toStream((order, count) -> key(Integer.parseInt(order)))
            : events
                .groupBy((key, value) -> key, Grouped.with("again", keys, text))
                .count(Materialized.as("regrouped"))
                .toStream());
    events.outerJoin(
        events.filter((key, value) -> false),
        (left, right) -> left,
        JoinWindows.ofTimeDifferenceWithNoGrace(DAY),
        StreamJoined.with(keys, text, text).withStoreName("joined"));
    return builder.build();
  }

  private void report(String name, KStream<GenericRecord, Long> counts) {
    counts
        .map((key, count) -> KeyValue.pair(name + " " + key.get("id"), count.toString()))
        .to(id + ".results");
  }

  static GenericRecord key(int order) {
    return new GenericRecordBuilder(FIRST).set("tenant", tenant(order)).set("id", order).build();
  }

  /** The same order under a schema with a field added, and the others reordered and widened. */
  static GenericRecord evolvedKey(int order) {
    return new GenericRecordBuilder(EVOLVED)
        .set("tenant", tenant(order))
        .set("id", (long) order)
        .set("region", "eu")
        .build();
  }

  private static String tenant(int order) {
    return "tenant-" + order % 40;
  }

  String id() {
    return id;
  }

  String input() {
    return id + ".events";
  }

  String controlTopic() {
    return id + ".control";
  }

  TestApp app() {
    return app;
  }

  Producer<GenericRecord, String> producer(Map<String, ?> settings) {
    Map<String, Object> config = TestCluster.clientConfig();
    config.putAll(settings);
    return new KafkaProducer<>(config, avro, new StringSerializer());
  }

  /** Writes one event for each order. */
  @SuppressWarnings("FutureReturnValueIgnored") // A lost event fails assertExact.
  void writeRound(Producer<GenericRecord, String> producer) {
    rounds++;
    for (int order = 0; order < ORDERS; order++) {
      producer.send(new ProducerRecord<>(input(), null, time, key(order), "event"));
    }
    producer.flush();
  }

  /** Runs a command on this app. Its arguments are separated by {@code |}. */
  CommandRun command(String name, String arguments) {
    String common =
        String.join(
            "|",
            name,
            "--bootstrap-server=" + TestCluster.bootstrapServers(),
            "--control-topic=" + controlTopic(),
            "--topic=" + input(),
            "--application-id=" + id,
            arguments);
    return CommandRun.stayput(common.split("\\|", -1));
  }

  /** Every count went up by one for each event, which it does not if it meets partial state. */
  void assertExact() {
    app.awaitCaughtUp();
    Map<String, List<Integer>> counts = new TreeMap<>();
    for (var result : TopicRecords.readAll(id + ".results")) {
      counts
          .computeIfAbsent(result.key(), key -> new ArrayList<>())
          .add(Integer.valueOf(result.value()));
    }
    List<Integer> expected = IntStream.rangeClosed(1, rounds).boxed().toList();
    assertThat(counts)
        .hasSize(3 * ORDERS)
        .allSatisfy((key, seen) -> assertThat(seen).as(key).isEqualTo(expected));
  }

  @Override
  public void close() {
    app.close();
  }
}
