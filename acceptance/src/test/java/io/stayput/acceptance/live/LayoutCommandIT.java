package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stayput.StayputPartitioner;
import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TopicRecords;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@code stayput layout}, as an operator uses it. */
class LayoutCommandIT {
  private final Input input = Input.of(4);

  @Test
  void aLayoutIsCheckedRecordedOnceAndShownWithItsProducers() throws Exception {
    TopicRecords.write(
        Map.of("partitioner.class", StayputPartitioner.class, "stayput.layout", "jump"),
        input.events());
    assertThat(input.succeeds("layout").out()).contains("4 partitions", "none recorded");

    assertRefused(
        input.run("layout", "--set", "ring", "--execute"),
        input.name(),
        "disagree with the layout");
    assertRefused(input.run("layout", "--set", "jump partitions=5", "--execute"), input.name());
    assertThat(input.succeeds("layout", "--set", "jump").out()).contains("Nothing has changed");
    assertThat(TestCluster.admin().listTopics().names().get()).doesNotContain(input.control());

    input.recorded("jump").recorded("jump");
    assertRefused(
        input.run("layout", "--set", "ring", "--execute"), "'jump partitions=4' already", "resize");
    assertThat(input.succeeds("verify").out()).contains("jump partitions=4");
    assertThat(input.succeeds("resize", "--partitions", "5").out()).contains("jump partitions=5");

    try (var producer = input.producer(Map.of("client.id", "checkout"))) {
      producer.send(input.events().get(0)).get();
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(input.succeeds("layout").out())
                      .contains("jump partitions=4", "checkout in process"));
    }
    assertThat(input.succeeds("layout").out()).contains("none that follows");
  }

  @Test
  void aTopicThatIsMadeAgainHasNoLayout() throws Exception {
    input.recorded("jump");
    TestCluster.admin().deleteTopics(List.of(input.name())).all().get();
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(() -> TestCluster.createTopic(input.name(), 3));

    TopicRecords.write(input.follower(Map.of()), input.events());

    assertThat(input.succeeds("layout").out()).contains("none recorded");
    assertThat(TopicRecords.readAll(input.name()))
        .hasSize(100)
        .allMatch(
            record -> record.partition() == Input.owner("murmur2 partitions=3", record.key()));
  }

  @Test
  void wrongUsageIsNamed() {
    assertThat(input.run("layout", "--execute").exitCode()).isEqualTo(2);
    assertThat(input.run("layout", "--set", "jmup").err()).contains("unknown algorithm");
    assertRefused(new Input("nowhere", input.control()).run("layout"), "nowhere");
  }

  private static void assertRefused(CommandRun run, String... words) {
    assertThat(run.exitCode()).as("%s", run).isEqualTo(1);
    assertThat(run.err()).contains(words);
  }
}
