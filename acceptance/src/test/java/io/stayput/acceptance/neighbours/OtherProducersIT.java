package io.stayput.acceptance.neighbours;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.StayputPartitioner;
import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.LoadedApp;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.acceptance.workload.WhileRunning;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.engine.Engine;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Live apps whose producers follow the partition count, or no layout at all. */
class OtherProducersIT {
  private static final Map<String, Object> CONFIGURED =
      Map.of(
          "partitioner.class",
          StayputPartitioner.class.getName(),
          "stayput.layout",
          "jump",
          "metadata.max.age.ms",
          300);

  @Tag("slow")
  @Test
  void producersThatFollowTheCountAreWaitedForAndGrowthByHandIsFinished() {
    try (LoadedApp live =
        new LoadedApp(3, Map.of("stayput.layout", "jump", "metadata.max.age.ms", 500))) {
      live.load().add(live.input(), CONFIGURED);
      live.start(1);
      live.load().awaitMore(300);

      assertThat(resize(live, 2).err())
          .contains("can only follow growth under one consistent layout");
      assertThat(resize(live, 4, "--layout", "ring").err())
          .contains("config places " + live.input() + " by 'jump'");

      for (int partitions : List.of(4, 6)) {
        TestCluster.growTopic(live.input(), partitions);
        TopicPartition added = new TopicPartition(live.input(), partitions - 1);
        live.app()
            .awaitThat(
                "has input in a new partition",
                () -> TopicRecords.endOffsets(List.of(live.input())).get(added) > 20);
        // A new member forces a rebalance that sees the new count.
        live.start(1);
        int results = TopicRecords.readAll(live.id() + ".results").size();
        live.app()
            .awaitThat(
                "goes on",
                () -> TopicRecords.readAll(live.id() + ".results").size() > results + 50);

        CommandRun run = resize(live, partitions, "--producer-wait", "1s", "--execute");
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.err()).contains("There is no sharp cut");
      }
      CommandRun run = resize(live, 7, "--producer-wait", "5s", "--execute");
      assertThat(run.exitCode()).as(run.err()).isZero();
      live.load().awaitMore(300);

      live.assertExact();
    }
  }

  @Test
  void windowsNeedMoreGraceThanTheWait() {
    String id = TestCluster.uniqueName("windows");
    String input = id + ".events";
    TestCluster.createTopic(input, 2);
    TestCluster.createTopic(id + ".control", 1, Map.of("cleanup.policy", "compact"));
    TopicRecords.write(
        CONFIGURED,
        IntStream.range(0, 200)
            .mapToObj(n -> new ProducerRecord<>(input, "key-" + n, "1"))
            .toList());
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(input)
        .groupByKey()
        .windowedBy(TimeWindows.ofSizeAndGrace(Duration.ofHours(1), Duration.ofMinutes(1)))
        .count(Materialized.as("hourly"));
    try (TestApp app = new TestApp(id, List.of(input), config -> builder.build())) {
      app.configure(WhileRunning.supplier(id + ".control"))
          .configure(Map.of("stayput.layout", "jump"))
          .start(1);
      app.awaitCaughtUp();
      ResizeRequest request =
          ResizeRequest.of(List.of(input), 3)
              .withApplications(List.of(id))
              .withGrace(Duration.ofMinutes(1));

      try (Engine engine =
          Engine.connect(TestCluster.clientConfig(), id + ".control", Progress.NONE)) {
        assertThatThrownBy(() -> engine.plan(request))
            .hasMessageContainingAll("hourly-changelog", "420 s late", "--grace");
        assertThat(engine.plan(request.withProducerWait(Duration.ofSeconds(30))).live()).isTrue();
      }
    }
  }

  @Test
  void growthByHandMovesNothingUnderAClusterLayout() {
    try (LoadedApp live = new LoadedApp(3, Map.of("metadata.max.age.ms", 500))) {
      assertThat(
              live.command("layout", "--topic", live.input(), "--set", "slots", "--execute")
                  .exitCode())
          .isZero();
      live.addProducer(Map.of("metadata.max.age.ms", 300));
      live.start(1);

      TestCluster.growTopic(live.input(), 5);
      live.load().awaitMore(300);
      live.start(1);
      live.load().awaitMore(100);

      assertThat(TopicRecords.readAll(live.input())).allMatch(record -> record.partition() < 3);
      live.assertExact();
    }
  }

  @Tag("slow")
  @Test
  void misplacedRecordsReachTheirOwnersAfterTheGuardHasStoppedTheApp() {
    try (LoadedApp live =
        new LoadedApp(
            4,
            Map.of(
                "processing.guarantee",
                "exactly_once_v2",
                "commit.interval.ms",
                100,
                "session.timeout.ms",
                6_000,
                "main.consumer.heartbeat.interval.ms",
                200))) {
      // The last partition is unused, so no guard ever sees what a stock producer puts there.
      assertThat(
              live.command(
                      "layout", "--topic", live.input(), "--set", "jump partitions=3", "--execute")
                  .exitCode())
          .isZero();
      live.addProducer(Map.of());
      live.start(1);
      live.load().add(live.input(), Map.of());
      assertThatThrownBy(() -> live.app().awaitThat("stops", () -> false))
          .hasStackTraceContaining("stayput reroute --topic " + live.input());
      live.load().awaitMore(600);
      live.load().close();
      live.app().stop();
      String[] reroute = {
        "--topic", live.input(), "--application-id", live.id(), "--json", "--execute"
      };

      long found =
          live.command("reroute", Arrays.copyOf(reroute, 5)).json().get("records").asLong();
      assertThat(found).isPositive();
      assertThat(live.command("reroute", reroute).json().get("records").asLong()).isEqualTo(found);
      assertThat(live.command("reroute", reroute).json().get("records").asLong())
          .as("a second run")
          .isZero();

      live.addProducer(Map.of());
      live.start(1);
      CommandRun grown = resize(live, 4, "--execute");
      assertThat(grown.exitCode()).as(grown.err()).isZero();
      live.load().awaitMore(300);
      live.assertExact();
    }
  }

  private static CommandRun resize(LoadedApp live, int partitions, String... more) {
    return live.command(
        "resize",
        Stream.concat(
                Stream.of(
                    "--topic",
                    live.input(),
                    "--application-id",
                    live.id(),
                    "--partitions",
                    "" + partitions,
                    "--timeout",
                    "2m"),
                Stream.of(more))
            .toArray(String[]::new));
  }
}
