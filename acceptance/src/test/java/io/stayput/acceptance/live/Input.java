package io.stayput.acceptance.live;

import static io.stayput.acceptance.CommandRun.stayput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.acceptance.workload.WhileRunning;
import io.stayput.placement.Layout;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** A topic that no app reads, with a control topic of its own that does not exist yet. */
record Input(String name, String control) {
  static Input of(int partitions) {
    String name = TestCluster.uniqueName("input");
    TestCluster.createTopic(name, partitions);
    return new Input(name, name + ".control");
  }

  /** Runs a command about this topic. */
  CommandRun run(String command, String... arguments) {
    List<String> line = CommandRun.line(command, control, "--topic", name);
    line.addAll(List.of(arguments));
    return stayput(line.toArray(String[]::new));
  }

  CommandRun succeeds(String command, String... arguments) {
    CommandRun run = run(command, arguments);
    assertThat(run.exitCode()).as("%s", run).isZero();
    return run;
  }

  Input recorded(String layout) {
    succeeds("layout", "--set", layout, "--execute");
    return this;
  }

  Map<String, Object> follower(Map<String, ?> extra) {
    Map<String, Object> settings = TestCluster.clientConfig();
    settings.putAll(WhileRunning.follower(control));
    settings.putAll(extra);
    return settings;
  }

  KafkaProducer<String, String> producer(Map<String, ?> extra) {
    return new KafkaProducer<>(follower(extra), new StringSerializer(), new StringSerializer());
  }

  /** One event for each of a hundred keys. */
  List<ProducerRecord<String, String>> events() {
    return IntStream.range(0, 100)
        .mapToObj(key -> new ProducerRecord<>(name, "k" + key, "1"))
        .toList();
  }

  static int owner(String layout, String key) {
    Layout parsed = Layout.parse(layout);
    return parsed.placement(parsed.partitions().orElseThrow()).partition(key.getBytes(UTF_8));
  }

  /** Every record lies where {@code from} puts it up to the last cut, and {@code to} after it. */
  void assertSharpCut(String from, String to) {
    var shown = succeeds("layout", "--json").json();
    assertThat(shown.get("layout").asText()).isEqualTo(to);
    Map<Boolean, List<ConsumerRecord<String, String>>> beforeTheCut =
        TopicRecords.readAll(name).stream()
            .collect(
                Collectors.partitioningBy(
                    record -> record.offset() < shown.get("cut").get(record.partition()).asLong()));
    beforeTheCut.forEach(
        (before, records) ->
            assertThat(records)
                .isNotEmpty()
                .allMatch(record -> record.partition() == owner(before ? from : to, record.key())));
  }
}
