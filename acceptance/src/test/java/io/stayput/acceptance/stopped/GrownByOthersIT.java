package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.resize.Progress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Inputs that someone else grows, before the resize or during it. */
class GrownByOthersIT {
  private final Site site = new Site();

  @Test
  void finishesAfterKafkaTopicsWithRecordsWrittenSince() {
    site.fill(site.input, "murmur2", 2, Map.of());
    try (TestApp app = Apps.simple(site)) {
      Apps.catchUp(app);
      TestCluster.growTopic(site.input, 3);
      site.write(site.input, "murmur2", 3, "b");

      site.resize(3);
      Apps.catchUp(app.configure(Map.of("auto.offset.reset", "latest")));
    }
    Site.assertHolds(site.changelog, "murmur2", 3, "ab");
  }

  @Test
  void namesUnreadRecordsThatRuleOutAnExactResult() {
    String key = Site.movingKey("murmur2", 3, 5);
    site.plant("murmur2", 3).put(site.input, Site.owner(key, "murmur2", 3), key, "b");
    TestCluster.growTopic(site.input, 5);

    site.assertRefused(
        site.resizeLine(5), "No exact result is possible", "'" + key + "'", " offset ");

    assertThat(site.resize(5, "--accept-inexact").out())
        .contains("may differ")
        .doesNotContain("Verified");
    Site.assertHolds(site.changelog, "murmur2", 5, "a");
  }

  @Test
  void stopsIfTheAppHasProcessedRecordsOfTheNewCount() {
    site.plant("murmur2", 3);
    TestCluster.growTopic(site.input, 5);
    site.write(site.input, "murmur2", 5, "b");
    site.commit(site.app, site.input);

    site.assertRefused(site.resizeLine(5), "its state is split");
  }

  @Test
  void asksForTheOldCountIfTheInputWasGrownToAThirdOne() {
    site.plant("murmur2", 3);
    TestCluster.growTopic(site.input, 4);
    site.assertRefused(site.resizeLine(6), "--layout 'murmur2 partitions=3'");

    site.resize(6, "--layout", "murmur2 partitions=3");

    Site.assertHolds(site.changelog, "murmur2", 6, "a");
  }

  @Test
  void externalGrowWaitsAndStatusSaysForWhat() {
    site.plant("murmur2", 3);
    CompletableFuture<CommandRun> run =
        CompletableFuture.supplyAsync(
            () -> site.tryResize(5, "--external-grow"), task -> new Thread(task).start());

    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () ->
                assertThat(site.run("status").out())
                    .contains(
                        "Phase:   release", "Waiting for someone to set the partitions to 5"));
    assertThat(site.partitions(site.input)).isEqualTo(3);
    TestCluster.growTopic(site.input, 5);

    Site.succeeds(run.join());
    Site.assertHolds(site.changelog, "murmur2", 5, "a");
  }

  @Test
  void recordsWrittenDuringTheWaitAreNotPassedOver() {
    site.plant("murmur2", 3);
    Site.fails(
        site.tryResize(5, "--external-grow", "--timeout", "1s"), "Waited 1 s", "phase release");
    Progress lateWriter =
        Site.at(
            "Waiting for someone",
            () -> {
              site.write(site.input, "murmur2", 3, "b");
              TestCluster.growTopic(site.input, 5);
            });

    assertThatThrownBy(() -> site.resize(site.request(5).withExternalGrow(true), lateWriter))
        .hasMessageContaining("No exact result is possible");
    Site.fails(site.tryResize(5, "--external-grow"), "No exact result is possible");
  }
}
