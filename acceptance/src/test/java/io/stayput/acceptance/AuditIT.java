package io.stayput.acceptance;

import static io.stayput.acceptance.CommandRun.stayput;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.stayput.StayputPartitioner;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.streams.StreamPartitioners;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.WindowedSerdes;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditIT {
  private static final Serde<String> TEXT = Serdes.String();
  private static final List<String> KEYS =
      IntStream.range(0, 300).mapToObj(n -> "customer-" + n).toList();

  private final String id = TestCluster.uniqueName("audit");
  private final String topic = id + ".in";

  @TempDir Path directory;

  @Test
  void namesKafkasOwnFormulaAndItsHotKeysAndTheLineKeepsEveryKeyInPlace() throws IOException {
    TestCluster.createTopic(topic, 6);
    write(Map.of(), KEYS);
    write(Map.of(), Collections.nCopies(196, "hot\033[31m"));
    write(Map.of(), Arrays.asList(null, null, null, ""));

    CommandRun run = run("audit", "--topic", topic);

    assertThat(run.exitCode()).as("%s", run).isZero();
    assertThat(run.out())
        .contains(
            "written by 'murmur2 partitions=6' (chance of a coincidence: under 1 in a billion)",
            "500 records with 301 distinct keys; 3 records have no key and 1 an empty one",
            "39.2%  'hot\\x1B[31m'",
            "cannot tell a stock producer from one with an adopted layout");
    Properties printed = new Properties();
    printed.load(
        new StringReader(run.out().substring(run.out().lastIndexOf("partitioner.class="))));
    assertThat(printed).containsEntry("stayput.layout." + topic, "slots adopt=murmur2:6");
    write(Utils.propsToMap(printed), KEYS);
    assertThat(audit().at("/sample/splitKeys").asInt()).isZero();
  }

  @Test
  void seesThroughAnEarlierGrowth() {
    TestCluster.createTopic(topic, 3);
    write(Map.of(), KEYS);
    TestCluster.growTopic(topic, 5);
    write(Map.of(), KEYS);

    JsonNode audit = audit();

    assertThat(audit.get("line").asText()).endsWith("=slots adopt=murmur2:5");
    assertThat(audit.get("notes").toString()).contains("placed by 'murmur2 partitions=3'");
    assertThat(audit.at("/sample/splitKeys").asLong()).isEqualTo(splitKeys()).isPositive();
    assertThat(audit("--sample=100").at("/sample/splitKeys").asLong()).isZero();
  }

  @Test
  void namesBothOfTwoWritersThatDisagree() {
    TestCluster.createTopic(topic, 4);
    write(Map.of(), KEYS);
    write(layout("crc32"), KEYS.subList(0, 100));

    CommandRun run = run("audit", "--topic", topic);

    assertThat(run.exitCode()).isOne();
    assertThat(run.out())
        .contains("no layout fits", "'murmur2 partitions=4' explains 300 keys")
        .contains("'crc32 partitions=4' explains " + splitKeys() + " more")
        .doesNotContain("stayput.layout.");
  }

  @Test
  void saysWhenTheSampleCannotTell() {
    TestCluster.createTopic(topic, 4);
    assertThat(run("audit", "--topic", topic).out()).contains("cannot tell, having no keys");
    write(Map.of(), KEYS.subList(0, 7));

    CommandRun run = run("audit", "--topic", topic);

    assertThat(run.exitCode()).isOne();
    assertThat(run.out())
        .contains("cannot tell (chance of a coincidence: up to 1 in ")
        .doesNotContain("stayput.layout.");
  }

  @Test
  void holdsAResizedTopicToItsRecordedLayoutFromTheCutOn() {
    TestCluster.createTopic(topic, 3);
    fillAndGrowToFive("--to-layout=ring vnodes=9");
    assertThat(audit().at("/sample/records").asInt()).isZero();
    assertThat(audit().get("line").asText()).endsWith("=ring vnodes=9");

    write(layout("ring vnodes=9"), KEYS);
    assertThat(audit().get("layout").asText()).isEqualTo("ring vnodes=9 partitions=5");

    write(Map.of(), KEYS);
    assertThat(audit().get("problems").toString())
        .contains("contradicts 'ring vnodes=9 partitions=5'");
  }

  @Test
  void theTombstonesThatMovedRecordsLeaveAreNoStrays() {
    TestCluster.createTopic(topic, 3, Map.of("cleanup.policy", "compact"));
    fillAndGrowToFive("--move-records");
    write(Map.of(), KEYS);

    JsonNode audit = audit();

    assertThat(audit.get("problems")).isEmpty();
    assertThat(audit.get("line").asText()).endsWith("=slots adopt=murmur2:5");
  }

  @Test
  void checksAnAdoptionAgainstTheData() {
    TestCluster.createTopic(topic, 4);
    write(Map.of(), KEYS);

    assertThat(audit("--layout=jump adopt=murmur2:4").get("line").asText())
        .endsWith("=jump adopt=murmur2:4");
    assertThat(audit("--layout=jump adopt=murmur2:3").get("problems").toString())
        .contains("contradicts");
  }

  @Test
  void givesAnAppsLinesAndFindsTheSinkThatBypassesItsLayout() throws Exception {
    Map<String, String> jump =
        Map.of(
            "partitioner.class",
            StayputPartitioner.class.getName(),
            "stayput.layout." + id + "*",
            "jump");
    List.of(topic, id + ".plain", id + ".windows", id + ".bypassed")
        .forEach(name -> TestCluster.createTopic(name, 3));
    write(jump, KEYS);
    try (TestApp app =
        new TestApp(id, List.of(topic), config -> topology(StreamPartitioners.of(config)))
            .configure(jump)
            .configure(
                Map.of(
                    "dsl.store.suppliers.class",
                    BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class))) {
      app.start(1);
      app.awaitCaughtUp();
    }
    Map<TopicPartition, RecordsToDelete> purge = new HashMap<>();
    TopicRecords.endOffsets(List.of(id + "-counts-repartition"))
        .forEach((partition, end) -> purge.put(partition, RecordsToDelete.beforeOffset(end)));
    TestCluster.admin().deleteRecords(purge).all().get();
    Path described =
        Files.writeString(
            directory.resolve("topology.txt"),
            topology(StreamPartitioners.of(jump)).describe().toString());

    CommandRun run = run("audit", "--application-id", id, "--topology=" + described, "--json");

    assertThat(run.exitCode()).as("%s", run).isZero();
    assertThat(run.json().get("topics"))
        .map(
            it ->
                (it.get("line").asText()
                        + " "
                        + it.get("windowed")
                        + " "
                        + it.get("bypassesLayout"))
                    .replace("stayput.layout." + id, ""))
        .containsExactly(
            ".in=jump false false",
            "-counts-repartition=jump false false",
            ".bypassed=slots adopt=murmur2:3 true true",
            ".plain=jump false false",
            ".windows=jump true false");
    CommandRun strict =
        run("audit", "--application-id", id, "--topology=" + described, "--layout=jump");
    assertThat(strict.exitCode()).isOne();
    assertThat(strict.out()).contains("byWindowedKey", "# No line for " + id + ".bypassed");
    assertThat(run("audit", "--application-id", id).out()).contains("add --topology FILE");
  }

  private void fillAndGrowToFive(String option) {
    write(Map.of(), KEYS);
    CommandRun resize =
        run(
            "resize",
            "--topic",
            topic,
            "--partitions=5",
            option,
            "--producer-wait=0s",
            "--execute");
    assertThat(resize.exitCode()).as("%s", resize).isZero();
  }

  private Topology topology(StreamPartitioners layouts) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, String> input = builder.stream(topic);
    input.to(id + ".plain");
    Duration size = Duration.ofHours(1);
    Serde<Windowed<String>> serde =
        WindowedSerdes.timeWindowedSerdeFrom(String.class, size.toMillis());
    KStream<Windowed<String>, String> windows =
        input
            .groupBy((key, value) -> "group of " + key, Grouped.as("counts"))
            .windowedBy(TimeWindows.ofSizeAndGrace(size, size))
            .reduce((earlier, later) -> later)
            .toStream();
    windows.to(id + ".windows", Produced.with(serde, TEXT, layouts.byWindowedKey(TEXT)));
    windows.to(id + ".bypassed", Produced.with(serde, TEXT));
    return builder.build();
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    "client.id=default, slots adopt=crc32:7",
    "partitioner=murmur2_random, slots adopt=murmur2:7",
    "partitioner=fnv1a_random, slots adopt=fnv1a:7",
    "partitioner=random,"
  })
  void namesWhatKcatUsed(String setting, String adoption) throws Exception {
    TestCluster.createTopic(topic, 7);
    Path lines =
        Files.write(
            directory.resolve("records.txt"),
            Stream.concat(KEYS.stream(), Stream.of("Zürich", "", "", "", ""))
                .map(key -> key + ":v")
                .toList());
    Process kcat =
        new ProcessBuilder(
                "kcat",
                "-P",
                "-b",
                TestCluster.bootstrapServers(),
                "-t",
                topic,
                "-K:",
                "-X",
                setting)
            .redirectInput(lines.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    assertThat(kcat.onExit().get(1, TimeUnit.MINUTES).exitValue()).isZero();

    JsonNode audit = audit();

    assertThat(audit.at("/sample/keys").asInt()).isEqualTo(301);
    assertThat(audit.get("verdict").asText()).isEqualTo(adoption == null ? "NONE_FITS" : "FITS");
    assertThat(audit.get("line").textValue())
        .isEqualTo(adoption == null ? null : "stayput.layout." + topic + "=" + adoption);
  }

  @ParameterizedTest
  @CsvSource({
    "--json, 2, Name what to audit",
    "--sample=0, 2, from 1 to 1000000",
    "--topic=absent, 1, absent does not exist",
    "--application-id=absent, 1, no app absent"
  })
  void badInputIsNamed(String option, int exitCode, String cause) {
    CommandRun run = run("audit", option);

    assertThat(run.exitCode()).isEqualTo(exitCode);
    assertThat(run.err()).contains(cause).doesNotContain("Exception");
  }

  private long splitKeys() {
    return TopicRecords.readAll(topic).stream()
        .collect(
            Collectors.groupingBy(
                ConsumerRecord::key,
                Collectors.mapping(ConsumerRecord::partition, Collectors.toSet())))
        .values()
        .stream()
        .filter(partitions -> partitions.size() > 1)
        .count();
  }

  private Map<String, String> layout(String layout) {
    return Map.of(
        "partitioner.class", StayputPartitioner.class.getName(), "stayput.layout." + topic, layout);
  }

  private void write(Map<String, ?> settings, List<String> keys) {
    TopicRecords.write(
        settings, keys.stream().map(key -> new ProducerRecord<>(topic, key, "v")).toList());
  }

  private JsonNode audit(String... options) {
    return run(
            "audit",
            Stream.concat(Stream.of("--topic", topic, "--json"), Stream.of(options))
                .toArray(String[]::new))
        .json()
        .at("/topics/0");
  }

  private CommandRun run(String command, String... options) {
    Stream<String> line =
        Stream.of(
            command,
            "--bootstrap-server",
            TestCluster.bootstrapServers(),
            "--control-topic",
            id + ".control");
    return stayput(Stream.concat(line, Stream.of(options)).toArray(String[]::new));
  }
}
