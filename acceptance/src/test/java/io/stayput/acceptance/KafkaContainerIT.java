package io.stayput.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import io.stayput.app.broker.Topics;
import io.stayput.app.measure.CountingTopology;
import io.stayput.app.measure.Demo;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

@Tag("docker")
@EnabledIfSystemProperty(
    named = "stayput.tags",
    matches = "docker",
    disabledReason = "Needs Docker: run mvn verify -Pdocker")
class KafkaContainerIT {
  private static final String TOPIC = "orders";
  private static final int KEYS = 10_000;

  private static KafkaContainer kafka;

  @BeforeAll
  static void startBroker() {
    assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "No Docker engine answered");
    kafka = new LoopbackKafka();
    kafka.start();
  }

  @AfterAll
  static void stopBroker() {
    if (kafka != null) {
      kafka.close();
    }
  }

  @Test
  void anAdoptedTopicGrowsUnderARunningProducerAndOnlyAFifthOfItsKeysMove() throws Exception {
    Map<String, Object> connection = Map.of("bootstrap.servers", kafka.getBootstrapServers());
    Map<String, Object> plugin = new HashMap<>(connection);
    plugin.put("partitioner.class", "io.stayput.StayputPartitioner");
    plugin.put("stayput.layout." + TOPIC, "slots adopt=murmur2:4");
    plugin.put("metadata.max.age.ms", 100);

    try (Admin admin = Admin.create(connection);
        Producer<String, String> stock = producer(connection);
        Producer<String, String> adopted = producer(plugin)) {
      Topics topics = new Topics(admin);
      topics.create(TOPIC, 4, Map.of());
      List<Integer> before = sendAll(stock);
      assertThat(sendAll(adopted)).isEqualTo(before);

      topics.grow(TOPIC, 5);
      await().atMost(Duration.ofMinutes(1)).until(() -> adopted.partitionsFor(TOPIC).size() == 5);
      List<Integer> after = sendAll(adopted);

      List<Integer> destinations =
          IntStream.range(0, KEYS)
              .filter(key -> !after.get(key).equals(before.get(key)))
              .mapToObj(after::get)
              .toList();
      assertThat(destinations).containsOnly(4);
      assertThat((double) destinations.size() / KEYS).isCloseTo(0.2, within(0.015));
    }
  }

  @Test
  void twoInstancesGrowUnderLoadWithExactState(@TempDir Path state) throws Exception {
    Map<String, Object> connection = Map.of("bootstrap.servers", kafka.getBootstrapServers());
    CompletableFuture<Long> sent =
        CompletableFuture.supplyAsync(
            () -> {
              try (Demo producer = new Demo(connection)) {
                return producer.produceThroughAResize();
              }
            },
            task -> new Thread(task).start());
    try (Demo demo = new Demo(connection);
        KafkaStreams first = demo.instance(state.resolve("first"));
        KafkaStreams second = demo.instance(state.resolve("second"))) {
      first.start();
      second.start();
      demo.awaitRunning(2);

      CommandRun resize =
          CommandRun.stayput(
              "resize",
              "--bootstrap-server=" + kafka.getBootstrapServers(),
              "--topic=" + Demo.INPUT,
              "--application-id=" + Demo.APPLICATION_ID,
              "--partitions=6",
              "--execute",
              "--json");

      assertThat(resize.exitCode()).as(resize.err()).isZero();
      JsonNode total = resize.json().get("total");
      assertThat(total.get("movedKeys").asDouble() / total.get("keys").asDouble())
          .isCloseTo(1 / 3.0, within(0.05));
      Demo.Result result = demo.check();
      assertThat(result.events()).isEqualTo(sent.get());
      assertThat(result.checked()).isGreaterThan(1_000);
      assertThat(result.wrong()).isZero();
      assertThat(List.of(first, second))
          .allMatch(instance -> instance.state().isRunningOrRebalancing());

      try (Producer<String, String> stranger = producer(connection)) {
        String changelog = Demo.APPLICATION_ID + "-" + CountingTopology.KEY_STORE + "-changelog";
        stranger.send(new ProducerRecord<>(changelog, "ATL-DEN", "8 bytes!")).get();
      }
      assertThat(demo.check().wrong()).as("after one count was spoilt").isOne();
    }
  }

  /** By itself, Testcontainers publishes on every interface, and may connect through any. */
  private static final class LoopbackKafka extends KafkaContainer {
    private static final String LOOPBACK = "127.0.0.1";

    LoopbackKafka() {
      super("apache/kafka:4.4.0");
      var binding = new PortBinding(Ports.Binding.bindIp(LOOPBACK), ExposedPort.tcp(9092));
      withCreateContainerCmdModifier(create -> create.getHostConfig().withPortBindings(binding));
    }

    @Override
    public String getHost() {
      return LOOPBACK;
    }
  }

  private static Producer<String, String> producer(Map<String, Object> config) {
    return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }

  /** The partition that the broker acknowledged for each key. */
  private static List<Integer> sendAll(Producer<String, String> producer) throws Exception {
    List<Future<RecordMetadata>> sends =
        IntStream.range(0, KEYS)
            .mapToObj(key -> producer.send(new ProducerRecord<>(TOPIC, "customer-" + key, "")))
            .toList();
    List<Integer> partitions = new ArrayList<>();
    for (Future<RecordMetadata> send : sends) {
      partitions.add(send.get().partition());
    }
    return partitions;
  }
}
