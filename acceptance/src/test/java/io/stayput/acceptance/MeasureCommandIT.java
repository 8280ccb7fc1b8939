package io.stayput.acceptance;

import static io.stayput.acceptance.CommandRun.stayput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeasureCommandIT {
  private static final List<String> KEYS =
      IntStream.range(0, 800).mapToObj(i -> "customer " + i).toList();

  /** The state's keys: the customers, and the groups that measure puts them in. */
  private static final List<String> STORED_KEYS =
      Stream.concat(
              KEYS.stream(),
              KEYS.stream().map(key -> "group-" + Math.floorMod(key.hashCode(), 51)).distinct())
          .toList();

  @TempDir Path directory;

  @Test
  void reportsWhatTheLayoutsPredictAndLeavesTheClusterAsItWas() throws Exception {
    List<String> rows = new ArrayList<>(List.of("Exported today", "n;Customer"));
    KEYS.forEach(key -> rows.add("3;" + key));
    Path input = Files.write(directory.resolve("customers.csv"), rows);
    String bystander = TestCluster.uniqueName("stayput-measure-");
    TestCluster.createTopic(bystander, 1);

    CommandRun run =
        measure(
            "--input=" + input,
            "--key=customer",
            "--weight=n",
            "--from=3",
            "--to=5",
            "--layout=murmur2",
            "--layout=slots adopt=murmur2:3",
            "--json");

    assertThat(run.exitCode()).as(run.err()).isZero();
    JsonNode report = run.json();
    assertThat(report.at("/workload/eventsPerRound").asInt()).isEqualTo(2_400);
    assertThat(report.get("migrations")).hasSize(2).allSatisfy(this::assertMatchesItsLayout);
    assertThat(directory.resolve("report.html"))
        .content(UTF_8)
        .contains("Growing from 3 to 5 partitions moved");
    JsonNode unmigrated = report.get("withoutMigration");
    assertThat(unmigrated.get("death").asText()).contains("invalid partitions");
    assertThat(unmigrated.get("wrongValues").asLong()).isEqualTo(moved(Layout.parse("murmur2")));
    assertThat(TestCluster.admin().listTopics().names().get())
        .filteredOn(topic -> topic.startsWith("stayput-measure-"))
        .containsExactly(bystander);
    assertThat(TestCluster.admin().listGroups().all().get())
        .extracting(GroupListing::groupId)
        .noneMatch(group -> group.contains("stayput-measure-"));
  }

  private void assertMatchesItsLayout(JsonNode migration) {
    Layout layout = Layout.parse(migration.get("layout").asText());
    assertThat(migration.get("keys").asInt()).isEqualTo(STORED_KEYS.size());
    assertThat(migration.get("minimumKeys").asLong())
        .isEqualTo(Math.round(STORED_KEYS.size() * 0.4));
    assertThat(migration.get("movedKeys").asLong()).isEqualTo(moved(layout));
    // Each moved key is restored once at its new owner, and once as a tombstone at its old one.
    assertThat(migration.get("restoredRecords").asLong()).isGreaterThanOrEqualTo(2 * moved(layout));
    assertThat(migration.get("checkedValues").asInt()).isEqualTo(STORED_KEYS.size());
    assertThat(migration.get("wrongValues").asInt()).isZero();
    Placement after = layout.placement(5);
    for (int partition = 0; partition < 5; partition++) {
      int owner = partition;
      long keys =
          KEYS.stream().filter(key -> after.partition(key.getBytes(UTF_8)) == owner).count();
      assertThat(migration.at("/keyLoad/perPartition/" + owner).asLong()).isEqualTo(keys);
      assertThat(migration.at("/eventLoad/perPartition/" + owner).asLong()).isEqualTo(3 * keys);
    }
  }

  private static long moved(Layout layout) {
    Placement before = layout.placement(3);
    Placement after = layout.placement(5);
    return STORED_KEYS.stream()
        .map(key -> key.getBytes(UTF_8))
        .filter(key -> before.partition(key) != after.partition(key))
        .count();
  }

  @Test
  void aWrongValueAfterAMigrationFailsTheRun() throws Exception {
    Path config =
        Files.writeString(
            directory.resolve("client.properties"),
            "producer.interceptor.classes=" + ChangelogVandal.class.getName());
    Placement before = Layout.parse("jump").placement(4);
    Placement after = Layout.parse("jump").placement(5);
    long movedKeys =
        IntStream.range(0, 200)
            .mapToObj(i -> ("key-" + i).getBytes(UTF_8))
            .filter(key -> before.partition(key) != after.partition(key))
            .count();

    CommandRun run = measure("--keys=200", "--layout=jump", "--command-config=" + config);

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).containsPattern("(?m)^jump .* " + movedKeys + " of 213$");
    assertThat(run.err()).contains("wrong after a migration");
  }

  @Test
  void aLiveRunAccountsForEveryEventInItsSeries() throws Exception {
    Path input = Files.write(directory.resolve("customers.txt"), KEYS);

    CommandRun run =
        measure(
            "--live",
            "--rate=400",
            "--input=" + input,
            "--from=3",
            "--to=5",
            "--layout=jump",
            "--json");

    assertThat(run.exitCode()).as(run.err()).isZero();
    JsonNode resize = run.json().at("/resizes/0");
    assertThat(resize.get("movedKeys").asLong()).isEqualTo(moved(Layout.parse("jump")));
    assertThat(resize.get("checkedValues").asInt()).isEqualTo(STORED_KEYS.size());
    assertThat(resize.get("wrongValues").asInt()).isZero();
    assertThat(resize.get("steps").findValuesAsText("phase")).contains("cut", "freeze");
    assertThat(
            resize.get("series").findValues("records").stream().mapToLong(JsonNode::asLong).sum())
        .isPositive()
        .isEqualTo(resize.get("events").asLong());
    assertThat(directory.resolve("report.html"))
        .content(UTF_8)
        .contains(resize.at("/series/0/epochSecond").asText() + ",");
  }

  @Test
  void aWrongValueAfterALiveResizeFailsTheRun() throws Exception {
    Path config =
        Files.writeString(
            directory.resolve("client.properties"),
            "producer.interceptor.classes=" + ChangelogVandal.class.getName());

    CommandRun run = measure("--live", "--keys=200", "--layout=jump", "--command-config=" + config);

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out())
        .containsPattern("(?m)^jump .* [1-9]\\d* of 213$")
        .containsPattern("(?m)^ +\\d+ .* ms .*freeze");
  }

  /** Damages what the app logs of its keys' counts, which only a key that moves reads back. */
  public static final class ChangelogVandal implements ProducerInterceptor<byte[], byte[]> {
    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> sent) {
      if (!sent.topic().endsWith("key-counts-changelog")) {
        return sent;
      }
      return new ProducerRecord<>(sent.topic(), sent.partition(), sent.key(), new byte[8]);
    }

    @Override
    public void onAcknowledgement(RecordMetadata metadata, Exception exception) {}

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--from=5 --to=5 | 2 | a larger --to",
        "--from=0 | 2 | at least 1",
        "--to=501 | 2 | at most 500",
        "--keys=0 | 2 | from 1 to 5,000,000",
        "--keys=5 --input=a.txt | 2 | not both",
        "--rate=100 | 2 | needs --live",
        "--live --rate=0 | 2 | from 1 to 1,000,000",
        "--key=id | 2 | add --input",
        "--input=a.txt --weight=n | 2 | --key COLUMN",
        "--layout=jumb | 2 | unknown algorithm",
        "--command-config=pom.xml | 2 | --bootstrap-server",
        "--bootstrap-server=no-port | 1 | bootstrap.servers",
        "--input=absent.txt | 1 | absent.txt: no such file"
      })
  void badInputIsNamedBeforeAnythingStarts(String options, int exitCode, String cause) {
    CommandRun run = stayput(("measure " + options).split(" ", -1));

    assertThat(run.exitCode()).isEqualTo(exitCode);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(cause).doesNotContain("Exception");
  }

  private CommandRun measure(String... options) {
    Stream<String> command =
        Stream.of(
            "measure",
            "--bootstrap-server",
            TestCluster.bootstrapServers(),
            "--report=" + directory.resolve("report.html"));
    return stayput(Stream.concat(command, Stream.of(options)).toArray(String[]::new));
  }
}
