package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.Load;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.control.Signal;
import io.stayput.control.Verdict;
import io.stayput.placement.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** Producers with {@code stayput.layout=cluster}, on a topic that no app reads. */
class FollowingProducersIT {
  private final Input input = Input.of(3);

  @Test
  void aMissingInterceptorOrPartitionerIsNamedAtStartUp() {
    assertThatThrownBy(() -> input.producer(Map.of("interceptor.classes", "")))
        .rootCause()
        .hasMessageContaining("interceptor.classes=io.stayput.StayputInterceptor");

    Map<String, Object> settings = input.follower(Map.of());
    settings.remove("partitioner.class");
    assertThatThrownBy(() -> TopicRecords.write(settings, List.of()))
        .rootCause()
        .hasMessageContaining("partitioner.class=io.stayput.StayputPartitioner");
  }

  @Test
  void aProducerThatDoesNotWaitForAllReplicasIsRefused() {
    for (String acks : List.of("0", "1")) {
      assertThatThrownBy(() -> input.producer(Map.of("acks", acks)))
          .rootCause()
          .hasMessageContaining("needs acks=all, not " + acks);
    }
    input.producer(Map.of("acks", "-1")).close();
  }

  @Test
  void aMissingControlTopicIsAnErrorUntilItIsMade() throws Exception {
    try (var producer = input.producer(Map.of())) {
      assertThatThrownBy(() -> producer.send(input.events().get(0)).get())
          .hasMessageContainingAll(input.control(), "does not exist", "stayput layout");
      assertThat(TestCluster.admin().listTopics().names().get()).doesNotContain(input.control());

      input.recorded("jump");

      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .untilAsserted(() -> assertPlaces(producer, "jump partitions=3"));
    }
  }

  @Test
  void aProducerIgnoresAddedPartitionsAndLeavesNoThread() throws Exception {
    input.recorded("jump");
    TestCluster.growTopic(input.name(), 7);

    try (var producer = input.producer(Map.of("client.id", input.name()))) {
      assertPlaces(producer, "jump partitions=3");
      assertThat(threadsOf(input.name())).hasSize(3);
    }

    assertThat(threadsOf(input.name())).isEmpty();
  }

  @Test
  void theFirstResizeAdoptsATopicAndCutsItSharplyUnderTenProducers() {
    TestCluster.createTopic(input.control(), 1, Map.of("cleanup.policy", "compact"));
    TopicRecords.write(Map.of(), input.events());
    try (Load load = new Load()) {
      for (int i = 0; i < 10; i++) {
        load.add(
            input.name(),
            input.follower(i < 3 ? Map.of("transactional.id", input.name() + "." + i) : Map.of()));
      }
      awaitProducers(10);

      input.succeeds("resize", "--partitions", "5", "--execute");

      load.awaitMore(500);
      int sent = load.finish().values().stream().mapToInt(Integer::intValue).sum();
      assertThat(TopicRecords.readAll(input.name())).hasSize(100 + sent);
    }
    input.assertSharpCut("murmur2 partitions=3", "slots adopt=murmur2:3 partitions=5");
  }

  @Test
  void aProducerThatLingersTooLongIsNamedAndTheOthersGoOn() throws Exception {
    input.recorded("jump");
    try (var prompt = input.producer(Map.of());
        var lingering = input.producer(Map.of("client.id", "dawdler", "linger.ms", 600_000))) {
      var held = input.events().stream().map(lingering::send).toList();
      awaitProducers(1);

      // On a busy machine an earlier wait can reach its limit first.
      await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () ->
                  assertThat(
                          input
                              .run("resize", "--partitions", "4", "--timeout", "1s", "--execute")
                              .err())
                      .containsPattern("Waited 1 s for producers to finish their sends.*dawdler"));
      assertPlaces(prompt, "jump partitions=3");
      assertThat(held).noneMatch(Future::isDone);

      lingering.flush();
      input.succeeds("resize", "--partitions", "4", "--execute");
      assertPlaces(prompt, "jump partitions=4");
    }
    input.assertSharpCut("jump partitions=3", "jump partitions=4");
  }

  @Test
  void producersEndAPauseWhoseToolHasDiedAndItsLateCutDoesNotCount() throws Exception {
    input.recorded("jump");
    Signal pause =
        Signal.begin(
                1,
                Set.of(),
                Set.of(input.name()),
                Set.of(),
                Map.of(input.name(), Layout.parse("jump partitions=3")),
                Map.of(input.name(), Layout.parse("jump partitions=2")))
            .next(Signal.Stage.PAUSE);
    try (var tool =
        new KafkaProducer<>(
            TestCluster.clientConfig(), new ByteArraySerializer(), new ByteArraySerializer())) {
      tool.send(pause.toRecords().get(0).toProducerRecord(input.control())).get();
      try (var producer = input.producer(Map.of())) {
        assertPlaces(producer, "jump partitions=3");
      }

      Verdict late = Verdict.cut(pause, TopicRecords.endOffsets(List.of(input.name())));
      tool.send(late.toRecord().toProducerRecord(input.control())).get();
      try (var producer = input.producer(Map.of())) {
        assertPlaces(producer, "jump partitions=3");
      }
    }
  }

  private void awaitProducers(int count) {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> input.succeeds("layout", "--json").json().get("producers").size() == count);
  }

  private void assertPlaces(Producer<String, String> producer, String layout) throws Exception {
    List<Integer> partitions = new ArrayList<>();
    for (var sent : input.events().stream().map(producer::send).toList()) {
      partitions.add(sent.get().partition());
    }
    assertThat(partitions)
        .isEqualTo(input.events().stream().map(event -> Input.owner(layout, event.key())).toList());
  }

  static List<String> threadsOf(String clientId) {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.contains(clientId))
        .toList();
  }
}
