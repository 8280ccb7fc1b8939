package io.stayput.acceptance;

import static io.stayput.acceptance.CommandRun.stayput;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.StayputPartitioner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocateCommandIT {
  private static final List<String> KEYS =
      List.of("SFO-LAX", "Zürich", "東京", "", "@pom.xml", "-1", "a b", "--json");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jump",
        "ring",
        "slots adopt=murmur2:8",
        "crc32",
        "rendezvous weights=0-5:0",
        "maglev",
        "ketama servers=a,b,c",
        "redis",
        "slots weights=3:9 history=12 pin=a%20b:7"
      })
  void namesThePartitionThatAProducerWritesTo(String layout) throws Exception {
    String topic = TestCluster.uniqueName("located");
    TestCluster.createTopic(topic, 12);
    Map<String, Object> config = TestCluster.clientConfig();
    config.put("partitioner.class", StayputPartitioner.class);
    config.put("stayput.layout." + topic, layout);
    List<String> written = new ArrayList<>();
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      for (String key : KEYS) {
        int partition = producer.send(new ProducerRecord<>(topic, key, "")).get().partition();
        written.add(key + "\t" + partition);
      }
    }
    List<String> args =
        new ArrayList<>(List.of("locate", "--layout", layout, "--partitions", "12", "--"));
    args.addAll(KEYS);

    CommandRun run = stayput(args.toArray(String[]::new));

    assertThat(run.exitCode()).isZero();
    assertThat(run.out().lines()).containsExactlyElementsOf(written);
  }

  @Test
  void readsBinaryKeysAndPrintsJson() {
    CommandRun text = stayput("locate", "--layout=jump", "--partitions=1000", "abc");
    CommandRun hex =
        stayput("locate", "--layout=jump", "--partitions=1000", "--hex", "--json", "616263");

    assertThat(hex.json().get(0).get("key").asText()).isEqualTo("616263");
    assertThat(text.out().strip()).isEqualTo("abc\t" + hex.json().get(0).get("partition"));
  }

  @Test
  void readsFieldsFromJson() {
    String key = "{\"id\": 1, \"tenant\": \"acme\"}";
    CommandRun plain = stayput("locate", "--layout=jump", "--partitions=1000", "acme");
    CommandRun fields = stayput("locate", "--layout=jump key=tenant", "--partitions=1000", key);

    assertThat(fields.out()).isEqualTo(plain.out().replace("acme", key));
  }

  @ParameterizedTest
  @CsvSource({
    "key=id, --hex, no registry",
    "key=id, --, not JSON",
    "key=skip:confluent, --hex, framing"
  })
  void refusesAKeyWithoutItsPart(String option, String flag, String cause) {
    CommandRun run = stayput("locate", "--layout=jump " + option, "--partitions=3", flag, "ab");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--layout=jmp --partitions=3 a | jmp",
        "--layout=jump --partitions=0 a | at least 1",
        "--layout=jump --partitions=3 | KEY",
        "--partitions=3 a | --layout",
        "--layout=jump --partitions=3 --hex 0g | not hexadecimal",
        "--layout=jump --partitions=3 Z\uFFFDrich | UTF-8 locale"
      })
  void wrongUsageExitsWithTwoAndTheCause(String options, String cause) {
    CommandRun run = stayput(("locate " + options).split(" ", -1));

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(cause).doesNotContain("Exception");
  }
}
