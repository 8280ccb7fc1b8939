package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.LoadedApp;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The tool dies at any point, and the same command finishes the job. */
@Tag("slow")
class DeadToolIT {
  @Test
  void inEachPhase() {
    try (Drill drill = new Drill(Map.of("num.stream.threads", 2))) {
      for (Moment moment : Moment.values()) {
        int count = drill.killToolAt(moment);
        drill.live.load().awaitMore(50);
        drill.assertHealthy();
        if (moment.compareTo(Moment.DRAIN) >= 0) {
          assertThat(drill.live.command("resize", "--abort", "--execute").err())
              .contains("too late");
        }
        drill.resize(count);
      }
      drill.live.assertExact();
      drill.assertVerified();
    }
  }

  @Test
  void byKill9AndTheLogAMetricAndStatusSaySo() throws IOException {
    try (Drill drill = new Drill(Drill.QUICK_TO_GIVE_UP);
        Child instance = Child.instance(drill.live)) {
      LoadedApp live = drill.live;
      drill.awaitWorkingMembers(2);
      assertThat(metric(live, "held")).isZero();

      kill9At("Copying moved keys", live, 3);
      assertThat(metric(live, "held")).isZero();
      drill.resize(3);

      // A shrink copies only during the freeze.
      kill9At("Waiting for every instance", live, 2);
      live.app().awaitThat("raises the alarm", () -> metric(live, "held-unattended") == 1);
      instance.awaitOutput("'stayput resize' has been silent");
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(live.command("status").out())
                      .contains(
                          "The apps are frozen", "Nothing has worked on it", "--partitions 2"));
      drill.assertHealthy();

      drill.resize(2);
      live.app()
          .awaitThat(
              "ends the alarm", () -> metric(live, "held") + metric(live, "held-unattended") == 0);
      instance.kill();
      live.assertExactButForRepeats();
      drill.assertVerified();
    }
  }

  /** The throttle keeps the process from finishing, with a transaction open most of the time. */
  private static void kill9At(String step, LoadedApp live, int partitions) throws IOException {
    String line =
        "resize --bootstrap-server %s --control-topic %s --topic %s --application-id %s --partitions %d --max-bytes-per-second 20000 --execute"
            .formatted(
                TestCluster.bootstrapServers(),
                live.controlTopic(),
                live.input(),
                live.id(),
                partitions);
    try (Child tool = Child.tool(List.of(line.split(" ", -1)))) {
      tool.awaitOutput(step);
      tool.kill();
    }
  }

  private static int metric(LoadedApp live, String name) {
    return live.app().instances().get(0).metrics().values().stream()
        .filter(metric -> metric.metricName().group().equals("stayput-metrics"))
        .filter(metric -> metric.metricName().name().equals(name))
        .mapToInt(metric -> (Integer) metric.metricValue())
        .max()
        .orElseThrow();
  }
}
