package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TestApp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An app that is started on a half-moved state processes nothing, and is whole afterwards. */
class AppStartedHalfwayIT {
  private final Site site = new Site();

  @ParameterizedTest
  @CsvSource({"classic, false", "classic, true", "streams, true"})
  void cannotRun(String protocol, boolean grownByHand) {
    site.fill(site.input, "murmur2", 2, Map.of());
    try (TestApp app = Apps.simple(site).configure(Map.of("group.protocol", protocol))) {
      Apps.catchUp(app);
      if (grownByHand) {
        TestCluster.growTopic(site.input, 3);
        site.write(site.input, "murmur2", 3, "b");
      }
      site.crashAt("Copying", site.request(3));
      List<Object> before = site.footprint(site.changelog::equals);

      assertDies(protocol);

      assertThat(site.footprint(site.changelog::equals)).isEqualTo(before);
      if (!grownByHand) {
        // An instance that dies does not leave its group, and its session would last 45 s.
        Site.join(
            TestCluster.admin()
                .removeMembersFromConsumerGroup(
                    site.app, new RemoveMembersFromConsumerGroupOptions())
                .all());
      }
      site.resize(3);
      if (!grownByHand) {
        site.write(site.input, "murmur2", 3, "b");
      }
      Apps.catchUp(app);
    }
    Site.assertHolds(site.changelog, "murmur2", 3, "ab");
  }

  @Test
  void cannotRunDuringAShrink() {
    site.plant("murmur2", 3).crashAt("Copying", site.request(2));

    assertDies("classic");

    site.resize(2);
    Site.assertHolds(site.changelog, "murmur2", 2, "a");
  }

  private void assertDies(String protocol) {
    try (TestApp early = Apps.simple(site).configure(Map.of("group.protocol", protocol))) {
      early.start(1);
      KafkaStreams instance = early.instances().get(0);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> instance.state() == KafkaStreams.State.ERROR);
    }
  }
}
