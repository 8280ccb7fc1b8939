package io.stayput.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.StayputPartitioner;
import io.stayput.acceptance.workload.TopicRecords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The example producer, which knows only the specification. It needs Node.js and npm. */
@Tag("slow")
class JavaScriptProducerIT {
  private static final Path EXAMPLE =
      Path.of(System.getProperty("stayput.root"), "examples/javascript");
  private static final List<String> KEYS =
      IntStream.range(0, 2_000).mapToObj(i -> (i % 2 == 0 ? "Zürich " : "k") + i).toList();

  @TempDir private static Path scratch;

  @BeforeAll
  static void install() throws Exception {
    run("npm", "ci", "--no-audit", "--no-fund");
  }

  @Test
  void passesTheVectors() throws Exception {
    assertThat(run("node", "--test", "--test-reporter=tap"))
        .contains("jump adopt=murmur2:12 on 16");
  }

  @ParameterizedTest
  @ValueSource(strings = {"slots", "jump", "slots adopt=murmur2:8 pin=Z%C3%BCrich%202:11,k1:0"})
  @SuppressWarnings("FutureReturnValueIgnored") // The records are counted afterwards.
  void writesEachKeyWhereTheJavaProducerDoes(String layout) throws Exception {
    String topic = TestCluster.uniqueName("polyglot");
    TestCluster.createTopic(topic, 12);
    Map<String, Object> config = TestCluster.clientConfig();
    config.put("partitioner.class", StayputPartitioner.class);
    config.put("stayput.layout." + topic, layout);
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      KEYS.forEach(key -> producer.send(new ProducerRecord<>(topic, key, key)));
      run("node", "produce.js", TestCluster.bootstrapServers(), topic, layout);
    }

    var records = TopicRecords.readAll(topic);
    Map<String, Set<Integer>> partitions =
        records.stream()
            .collect(
                Collectors.groupingBy(
                    ConsumerRecord::key,
                    Collectors.mapping(ConsumerRecord::partition, Collectors.toSet())));
    assertThat(records).hasSize(2 * KEYS.size());
    assertThat(partitions.values()).hasSameSizeAs(KEYS).allMatch(each -> each.size() == 1);
  }

  /** Gives the command the keys as its input, and returns its output. */
  private static String run(String... command) throws Exception {
    Path output = scratch.resolve("output");
    Process process =
        new ProcessBuilder(command)
            .directory(EXAMPLE.toFile())
            .redirectInput(Files.write(scratch.resolve("keys"), KEYS).toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("it ended").isTrue();
    } finally {
      process.destroyForcibly();
    }
    assertThat(process.exitValue()).as(Files.readString(output)).isZero();
    return Files.readString(output);
  }
}
