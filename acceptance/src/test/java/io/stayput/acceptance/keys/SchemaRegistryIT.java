package io.stayput.acceptance.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.stayput.StayputPartitioner;
import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.acceptance.workload.WhileRunning;
import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.streams.StreamPartitioners;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Avro keys with a real registry: from the producer, through Streams, to a resize. */
@Tag("slow")
class SchemaRegistryIT {
  private static final String FIELDS = "slots key=tenant,id";
  private static final String PASSWORD = "not-for-logs";

  private static RegistryServer server;
  private static String url;

  @TempDir private Path directory;

  @BeforeAll
  static void start() throws IOException {
    server = new RegistryServer();
    TestCluster.admin();
    url = server.url();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void objectsAndBytesOfEverySchemaVersionShareAPartition() throws Exception {
    RegistryAvro avro = RegistryAvro.at(url);
    String topic = TestCluster.uniqueName("versions");
    TestCluster.createTopic(topic, 12);
    Map<String, Object> withBytes = TestCluster.clientConfig();
    withBytes.putAll(decoding(configured(FIELDS)));
    var streams = StreamPartitioners.of(withBytes).byKey(Serdes.serdeFrom(avro, avro));
    int movedByKafka = 0;
    try (OrderApp orders = new OrderApp(url, false);
        var stock = orders.producer(Map.of());
        var ours = orders.producer(configured(FIELDS));
        KeyReader keys = new KeyReader(withBytes)) {
      Placement placement = keys.bind(Layout.parse(FIELDS).placement(12), topic);
      for (int order = 0; order < 30; order++) {
        var first = new ProducerRecord<>(topic, OrderApp.key(order), "");
        var evolved = new ProducerRecord<>(topic, OrderApp.evolvedKey(order), "");
        int partition = ours.send(first).get().partition();

        assertThat(ours.send(evolved).get().partition()).isEqualTo(partition);
        for (GenericRecord key : List.of(first.key(), evolved.key())) {
          assertThat(placement.partition(avro.serialize(topic, key))).isEqualTo(partition);
          assertThat(streams.partitions(topic, key, "", first.headers(), 12))
              .contains(Set.of(partition));
        }
        if (stock.send(first).get().partition() != stock.send(evolved).get().partition()) {
          movedByKafka++;
        }
      }
    }
    assertThat(movedByKafka).isGreaterThan(20);
  }

  @Test
  void aStoppedAppGoesFromBytesToFieldsAndGrows() throws IOException {
    try (OrderApp orders = new OrderApp(url, true)) {
      runRound(orders, Map.of());
      String toFields = "--partitions=2|--to-layout=" + FIELDS + "|";

      assertRefused(
          orders.command("resize", toFields + "--execute"), "Set stayput.key.deserializer");
      assertRefused(
          orders.command("resize", toFields.replace(",id", ",typo") + config(url)),
          "no field 'typo'");
      assertRefused(
          orders.command("resize", toFields + config(url)), "--internal-layout 'murmur2'");
      HttpServer down =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      down.createContext(
          "/",
          call -> {
            call.sendResponseHeaders(503, -1);
            call.close();
          });
      down.start();
      try {
        String elsewhere = "http://127.0.0.1:" + down.getAddress().getPort();
        assertRefused(
            orders.command("verify", "--layout=" + FIELDS + "|" + config(elsewhere)),
            "Check that the registry is up");
      } finally {
        down.stop(0);
      }

      Path topology = Files.writeString(directory.resolve("topology"), orders.app().description());
      String known = config(url) + "|--topology=" + topology;
      RegistryAvro.UNKNOWN_IDS.set(0);
      succeeds(orders.command("resize", toFields + known + "|--internal-layout=murmur2|--execute"));
      assertThat(RegistryAvro.UNKNOWN_IDS)
          .as("for %d keys", OrderApp.ORDERS)
          .hasValueBetween(1, 64);
      Map<String, Object> byFields =
          Map.of(
              "partitioner.class",
              StayputPartitioner.class,
              "stayput.layout." + orders.input(),
              FIELDS);
      runRound(orders, byFields);

      CommandRun grown =
          succeeds(orders.command("resize", known + "|--partitions=3|--execute|--json"));
      assertThat(grown.json().get("stores").findValuesAsText("kind"))
          .as("the other side of the join is empty, and so has no kind of its own")
          .containsExactlyInAnyOrder(
              "key-value", "key-value", "key-value", "window", "window", "outer-join");
      runRound(orders, byFields);
      succeeds(orders.command("verify", config(url)));
      assertThat(succeeds(orders.command("audit", config(url))).out())
          .contains(orders.input() + "=" + FIELDS);
    }
  }

  @Test
  void aRunningAppGoesFromBytesToFieldsAndGrows() throws IOException {
    try (OrderApp orders = new OrderApp(url, false);
        var producer = orders.producer(WhileRunning.follower(orders.controlTopic()))) {
      orders.app().configure(WhileRunning.supplier(orders.controlTopic())).start(1);
      orders.writeRound(producer);
      orders.assertExact();
      String toFields = "--partitions=2|--to-layout=slots key=tenant";
      assertRefused(
          orders.command("resize", toFields + "|" + config(url)),
          "an instance has no stayput.key.deserializer");
      orders.app().stop();
      orders.app().configure(decoding(Map.of())).start(1);
      orders.app().awaitCaughtUp();

      for (String change : List.of(toFields, "--partitions=3")) {
        String arguments = change + "|" + config(url) + "|--timeout=2m|--execute";
        var resize =
            CompletableFuture.supplyAsync(
                () -> orders.command("resize", arguments), task -> new Thread(task).start());
        while (!resize.isDone()) {
          orders.writeRound(producer);
          Utils.sleep(500);
        }
        succeeds(resize.join());
        orders.writeRound(producer);
        orders.assertExact();
      }
      succeeds(orders.command("verify", config(url)));
      assertThat(TopicRecords.readAll(orders.controlTopic()).toString())
          .contains("key")
          .doesNotContain(PASSWORD, url, RegistryAvro.class.getSimpleName());

      TopicRecords.write(Map.of(), List.of(new ProducerRecord<>(orders.input(), "text", "")));
      assertThatThrownBy(() -> orders.app().awaitThat("stops", () -> false))
          .hasStackTraceContaining("cannot tell which partition owns the record");
    }
  }

  private static void runRound(OrderApp orders, Map<String, ?> producerSettings) {
    try (var producer = orders.producer(producerSettings)) {
      orders.writeRound(producer);
    }
    orders.app().start(1);
    orders.assertExact();
    orders.app().stop();
  }

  private static Map<String, Object> configured(String layout) {
    return Map.of("partitioner.class", StayputPartitioner.class, "stayput.layout", layout);
  }

  private static Map<String, Object> decoding(Map<String, ?> settings) {
    Map<String, Object> all = new HashMap<>(settings);
    all.put(KeyReader.DESERIALIZER, RegistryAvro.class.getName());
    all.put(RegistryAvro.URL, url);
    all.put("basic.auth.user.info", "app:" + PASSWORD);
    return all;
  }

  private String config(String registry) throws IOException {
    Map<String, Object> settings = decoding(Map.of());
    settings.put(KeyReader.DESERIALIZER_PREFIX + RegistryAvro.URL, registry);
    Path file = Files.createTempFile(directory, "client", ".properties");
    Files.write(file, settings.entrySet().stream().map(Object::toString).toList());
    return "--command-config=" + file;
  }

  private static CommandRun succeeds(CommandRun run) {
    assertThat(run.exitCode()).as("%s", run).isZero();
    return run;
  }

  private static void assertRefused(CommandRun run, String cause) {
    assertThat(run.exitCode()).as("%s", run).isOne();
    assertThat(run.err()).contains(cause).doesNotContain(PASSWORD, "\tat ");
  }
}
