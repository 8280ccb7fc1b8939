package io.stayput.acceptance;

import static io.stayput.acceptance.CommandRun.stayput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.app.keys.KeyFile;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BalanceCommandIT {
  private static final Path FLIGHTS =
      Path.of(
          System.getProperty("stayput.root"),
          "streams-app/src/main/resources/io/stayput/app/keys/flights-airport.csv");

  @ParameterizedTest
  @ValueSource(strings = {"slots", "ring", "slots adopt=murmur2:12"})
  void boundsTheFlightsByOriginAtFivePercent(String layout) {
    CommandRun run = byOrigin("--partitions=12", "--layout", layout, "--json");

    assertThat(run.exitCode()).as(run.err()).isZero();
    Map<String, Long> flights = KeyFile.weightedColumn(FLIGHTS, "origin", "count").weights();
    assertThat(fullestOverMean(layout, 12, flights)).isGreaterThan(1.3);
    assertThat(fullestOverMean(run.json().get("layout").asText(), 12, flights))
        .isLessThanOrEqualTo(1.05);
  }

  @Test
  void namesAKeyThatIsTooHotAndFails() {
    CommandRun run = byOrigin("--partitions=20");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).containsPattern("Too hot.*\n.*\nATL +414,513 +5.9%\nTo meet");
    assertThat(run.out().lines()).anyMatch(line -> line.startsWith("slots pin="));
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // A lost record would change the sampled total.
  void balancesATopicUnderItsRecordedLayout() {
    String topic = TestCluster.uniqueName("skewed");
    TestCluster.createTopic(topic, 4);
    Map<String, Long> sent = new HashMap<>();
    try (var producer =
        new KafkaProducer<>(
            TestCluster.clientConfig(), new StringSerializer(), new StringSerializer())) {
      for (int i = 0; i < 2_000; i++) {
        String key = "key-" + (int) Math.sqrt(i % 400);
        sent.merge(key, 1L, Long::sum);
        producer.send(new ProducerRecord<>(topic, key, ""));
      }
    }
    String cluster =
        " --bootstrap-server=%s --topic=%s --control-topic=%2$s.control"
            .formatted(TestCluster.bootstrapServers(), topic);

    assertThat(run("balance" + cluster).err()).contains("no recorded layout", "--layout");
    assertThat(run("balance --layout=jump" + cluster).out()).contains("are not where");
    assertThat(run("layout --set=murmur2 --execute" + cluster).exitCode()).isZero();
    CommandRun run = run("balance --json" + cluster);

    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.json().get("misplaced").asInt()).isZero();
    String layout = run.json().get("layout").asText();
    assertThat(layout).startsWith("murmur2 pin=");
    assertThat(fullestOverMean(layout, 4, sent)).isLessThanOrEqualTo(1.05);
  }

  @ParameterizedTest
  @CsvSource({
    "balance, --partitions",
    "balance --partitions=0, at least 1",
    "balance --partitions=4 --epsilon=-1, give 0.05",
    "balance --partitions=4 --layout=redis, take no pins",
    "balance --topic=t, --bootstrap-server"
  })
  void wrongUsageExitsWithTwoAndTheCause(String line, String cause) {
    CommandRun run = run(line);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(cause).doesNotContain("Exception");
  }

  private static CommandRun run(String line) {
    return stayput(line.split(" ", -1));
  }

  private static CommandRun byOrigin(String... options) {
    Stream<String> start =
        Stream.of("balance", "--input=" + FLIGHTS, "--key=origin", "--weight=count");
    return stayput(Stream.concat(start, Stream.of(options)).toArray(String[]::new));
  }

  private static double fullestOverMean(String layout, int count, Map<String, Long> traffic) {
    Placement placement = Layout.parse(layout).placement(count);
    long[] loads = new long[count];
    traffic.forEach((key, load) -> loads[placement.partition(key.getBytes(UTF_8))] += load);
    var all = Arrays.stream(loads).summaryStatistics();
    return all.getMax() / all.getAverage();
  }
}
