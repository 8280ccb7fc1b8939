package io.stayput.acceptance;

import static io.stayput.acceptance.CommandRun.stayput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.stayput.acceptance.workload.TopicRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateCommandIT {
  @TempDir Path directory;

  @Test
  void withNoArgumentsTakesTheFlightsFrom12To13() {
    CommandRun run = stayput("simulate");

    assertThat(run.exitCode()).isZero();
    assertThat(run.err()).isEmpty();
    assertThat(run.out())
        .startsWith("Growing from 12 to 13 partitions would move 9")
        .contains("the minimum is 7.7%", "Keys: 5,366, with 7,009,728 records")
        .containsPattern("(?m)^SFO-LAX +0\\.2%");
  }

  @ParameterizedTest
  @CsvSource({"3, 5", "8, 6"})
  void agreesWithKafkasOwnFormula(int from, int to) throws IOException {
    List<String> rows = new ArrayList<>(List.of("key,n"));
    long movedKeys = 0;
    long movedRecords = 0;
    long[] after = new long[to];
    for (int n = 1; n <= 400; n++) {
      rows.add("Zürich " + n + "," + n);
      int hash = Utils.toPositive(Utils.murmur2(("Zürich " + n).getBytes(UTF_8)));
      after[hash % to] += n;
      if (hash % from != hash % to) {
        movedKeys++;
        movedRecords += n;
      }
    }
    Path input = Files.write(directory.resolve("keys.csv"), rows);

    JsonNode murmur2 =
        stayput(
                "simulate",
                "--input=" + input,
                "--key=key",
                "--weight=n",
                "--from=" + from,
                "--to=" + to,
                "--json")
            .json()
            .at("/layouts/0");

    assertThat(murmur2.get("movedKeys").asLong()).isEqualTo(movedKeys);
    assertThat(murmur2.get("movedRecords").asLong()).isEqualTo(movedRecords);
    assertThat(murmur2.at("/recordsAfter/perPartition"))
        .map(JsonNode::asLong)
        .isEqualTo(Arrays.stream(after).boxed().toList());
    assertThat(murmur2.at("/hottest/0/key").asText()).isEqualTo("Zürich 400");
  }

  @Test
  void aTopicGivesTheAnswerOfAFileWithItsKeys() throws IOException {
    String topic = TestCluster.uniqueName("simulated");
    TestCluster.createTopic(topic, 3);
    String[] sampling = {
      "simulate", "--bootstrap-server", TestCluster.bootstrapServers(), "--topic", topic, "--json"
    };
    assertThat(stayput(sampling).err()).contains("no record with a key");
    List<String> keys = IntStream.range(0, 500).mapToObj(n -> "key-" + (n * n % 211)).toList();
    TopicRecords.write(
        Map.of(),
        Stream.concat(keys.stream(), Stream.of((String) null))
            .map(key -> new ProducerRecord<>(topic, key, "v"))
            .toList());
    Path input = Files.write(directory.resolve("keys.txt"), keys);

    CommandRun run = stayput(sampling);

    assertThat(run.err()).contains("Records left out for having no key: 1");
    assertThat(run.json().get("layouts"))
        .hasSize(5)
        .isEqualTo(
            stayput("simulate", "--input=" + input, "--from=3", "--json").json().get("layouts"));
  }

  @Test
  void keysStayTextOnTheConsoleAndInTheReport() throws IOException {
    Path input =
        Files.write(
            directory.resolve("keys.txt"),
            List.of("</script>\"<b>", "</script>\"<b>", "a\033[2J", "a\033[2J", "c"));
    Path report = directory.resolve("report.html");

    CommandRun run = stayput("simulate", "--input=" + input, "--report=" + report);

    assertThat(run.out()).contains("a\\x1B[2J", "Report: " + report).doesNotContain("\033");
    assertThat(report)
        .content(UTF_8)
        .contains("&lt;/script&gt;\\&quot;&lt;b&gt;")
        .doesNotContain("<b>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--to=12 | 2 | that differ",
        "--from=0 | 2 | from 1 to 16384",
        "--to=16385 | 2 | from 1 to 16384",
        "--report=keys.csv | 2 | must end in .html",
        "--report=absent/report.html | 2 | a directory that exists",
        "--topic=t | 2 | --bootstrap-server",
        "--topic=t --bootstrap-server=no-port --keys=5 | 2 | brings its own keys",
        "--input=absent.txt | 1 | absent.txt: no such file"
      })
  void badInputIsNamed(String options, int exitCode, String cause) {
    CommandRun run = stayput(("simulate " + options).split(" ", -1));

    assertThat(run.exitCode()).isEqualTo(exitCode);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(cause).doesNotContain("Exception");
  }
}
