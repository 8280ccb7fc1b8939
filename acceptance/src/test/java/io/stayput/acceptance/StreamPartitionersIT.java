package io.stayput.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.StayputPartitioner;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.streams.StreamPartitioners;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.WindowedSerdes;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One layout through every call of a real app that takes a partitioner. */
class StreamPartitionersIT {
  private static final int PARTITIONS = 3;
  private static final String ID = TestCluster.uniqueName("glue");
  private static final Placement JUMP = Layout.parse("jump").placement(PARTITIONS);
  private static final Serde<String> TEXT = Serdes.String();
  private static final List<String> ORDERS =
      IntStream.range(100, 160).mapToObj(n -> "order-" + n).toList();
  private static final Map<String, String> LAYOUT =
      Map.of(
          "partitioner.class",
          StayputPartitioner.class.getName(),
          "stayput.layout." + ID + "*",
          "jump");

  private static TestApp app;

  @BeforeAll
  static void runApp() {
    for (String name : List.of("orders", "customers", "plain", "windows", "bypassed", "joined")) {
      TestCluster.createTopic(topic(name), PARTITIONS);
    }
    List<ProducerRecord<String, String>> input = new ArrayList<>();
    for (String order : ORDERS) {
      input.add(new ProducerRecord<>(topic("orders"), order, customerOf(order)));
      input.add(new ProducerRecord<>(topic("customers"), customerOf(order), "known"));
    }
    TopicRecords.write(LAYOUT, input);
    app =
        new TestApp(ID, List.of(topic("orders"), topic("customers")), StreamPartitionersIT::build)
            .configure(LAYOUT)
            .configure(Map.of("dsl.store.suppliers.class", InMemoryDslStoreSuppliers.class))
            .configure(Map.of("repartition.purge.interval.ms", Long.MAX_VALUE));
    app.start(1);
    app.awaitCaughtUp();
  }

  @AfterAll
  static void stopApp() {
    app.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".plain",
        ".windows",
        "-keys-repartition",
        "-windows-repartition",
        "-join-subscription-response-topic"
      })
  void everyRecordLiesInItsKeysPartition(String suffix) {
    assertThat(TopicRecords.readAll(ID + suffix))
        .hasSizeGreaterThanOrEqualTo(ORDERS.size())
        .allMatch(StreamPartitionersIT::liesWithItsOrder);
  }

  @Test
  void aWindowedSinkBypassesThePartitionerClassByItself() {
    assertThat(TopicRecords.readAll(topic("bypassed")))
        .anyMatch(record -> !liesWithItsOrder(record));
  }

  @Test
  void aForeignKeyJoinFindsEveryRow() {
    assertThat(TopicRecords.readAll(topic("joined")))
        .filteredOn(record -> record.value() != null)
        .extracting(record -> Map.entry(record.key(), record.value()))
        .hasSameElementsAs(
            ORDERS.stream().collect(toMap(o -> o, o -> customerOf(o) + " known")).entrySet());
  }

  @Test
  void aQueryFindsThePartitionThatHoldsTheKey() {
    KafkaStreams streams = app.instances().get(0);
    var partitioner = StreamPartitioners.of(LAYOUT).byKey(TEXT);
    var store =
        StoreQueryParameters.fromNameAndType(
            "orders", QueryableStoreTypes.<String, String>keyValueStore());

    for (String order : ORDERS) {
      int partition = streams.queryMetadataForKey("orders", order, partitioner).partition();
      assertThat(streams.store(store.withPartition(partition)).get(order))
          .isEqualTo(customerOf(order));
    }
    assertThat(ORDERS)
        .as("a query with a serializer bypasses the layout")
        .anyMatch(
            o ->
                streams.queryMetadataForKey("orders", o, TEXT.serializer()).partition()
                    != owner(o));
  }

  private static Topology build(Properties config) {
    StreamPartitioners layouts = StreamPartitioners.of(config);
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, String> orders = builder.stream(topic("orders"));
    orders.to(topic("plain"), Produced.with(TEXT, TEXT, layouts.byKey(TEXT)));
    orders.repartition(
        Repartitioned.<String, String>as("keys").withStreamPartitioner(layouts.byKey(TEXT)));

    Duration size = Duration.ofHours(1);
    Serde<Windowed<String>> windowSerde =
        WindowedSerdes.timeWindowedSerdeFrom(String.class, size.toMillis());
    KStream<Windowed<String>, String> windows =
        orders
            .groupByKey()
            .windowedBy(TimeWindows.ofSizeAndGrace(size, size))
            .reduce((earlier, later) -> later)
            .toStream();
    windows.to(topic("windows"), Produced.with(windowSerde, TEXT, layouts.byWindowedKey(TEXT)));
    windows.to(topic("bypassed"), Produced.with(windowSerde, TEXT));
    windows.repartition(
        Repartitioned.with(windowSerde, TEXT)
            .withName("windows")
            .withStreamPartitioner(layouts.byWindowedKey(TEXT)));

    orders
        .toTable(Materialized.as("orders"))
        .join(
            builder.<String, String>table(topic("customers")),
            customer -> customer,
            (customer, state) -> customer + " " + state,
            layouts.foreignKeyJoin(TEXT, TEXT).withName("join"))
        .toStream()
        .to(topic("joined"));
    return builder.build();
  }

  /** Orders have names of one length, so this also cuts the window off a windowed key. */
  private static boolean liesWithItsOrder(ConsumerRecord<String, String> record) {
    return record.partition() == owner(record.key().substring(0, ORDERS.get(0).length()));
  }

  private static int owner(String key) {
    return JUMP.partition(key.getBytes(UTF_8));
  }

  private static String customerOf(String order) {
    return "customer-" + order.charAt(order.length() - 1);
  }

  private static String topic(String name) {
    return ID + "." + name;
  }
}
