package io.stayput.acceptance;

import static io.stayput.acceptance.workload.Trait.IN_MEMORY;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.acceptance.workload.Control;
import io.stayput.acceptance.workload.Feature;
import io.stayput.acceptance.workload.Guarantees;
import io.stayput.acceptance.workload.Procedure;
import io.stayput.acceptance.workload.Run;
import io.stayput.acceptance.workload.Scenario;
import io.stayput.acceptance.workload.Scenario.Shape;
import io.stayput.acceptance.workload.Scenarios;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.acceptance.workload.WhileStopped;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.engine.Engine;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A stopped app that is resized ends with the stores and results of one that never was. */
class ExactResizeIT {
  private static final Procedure STOPPED = new WhileStopped(ExactResizeIT::resize);

  @ParameterizedTest
  @MethodSource("io.stayput.acceptance.workload.Scenarios#everyTraitOnce")
  void equalsTheControl(Scenario scenario) {
    assertExact(scenario, STOPPED);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("io.stayput.acceptance.workload.Scenarios#moreCombinations")
  void equalsTheControlInMoreCombinations(Scenario scenario) {
    assertExact(scenario, STOPPED);
  }

  @Test
  void tasksThatKeepTheirStateReplayOnlyTheirTombstones() {
    Map<TopicPartition, Long> tombstones = new HashMap<>();
    Procedure counted =
        new WhileStopped(
            (run, shape) -> {
              Map<TopicPartition, Long> ends = TopicRecords.endOffsets(persistentChangelogs(run));
              resize(run, shape);
              ends.keySet().forEach(partition -> tombstones.put(partition, 0L));
              TopicRecords.readFrom(ends).stream()
                  .filter(record -> record.value() == null || isSubscription(record.topic()))
                  .collect(
                      groupingBy(r -> new TopicPartition(r.topic(), r.partition()), counting()))
                  .forEach(tombstones::put);
            });

    assertExact(
        Scenarios.PLAIN,
        (run, shapes, nextRound) -> {
          counted.resize(run, shapes, nextRound);
          Map<TopicPartition, Long> replayed = new HashMap<>();
          tombstones
              .keySet()
              .forEach(p -> replayed.put(p, run.app().restored().getOrDefault(p, 0L)));
          assertThat(replayed).isEqualTo(tombstones);
          assertThat(tombstones.values()).anyMatch(count -> count > 0);
        });
  }

  @Tag("slow")
  @Test
  void versionsCannotMoveIntoAPartitionThatHasSome() {
    Scenario scenario = Scenario.from("murmur2", 2, IN_MEMORY).then(3).then();
    assertThatThrownBy(() -> Run.of(scenario, Control.WORKLOAD, STOPPED))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("versioned", "empty partitions");
  }

  @Tag("slow")
  @Test
  void entriesCannotReturnToAnInMemoryJoinStore() {
    Scenario scenario =
        Scenario.from("murmur2", 2, IN_MEMORY).then(3, 4).then().without(Feature::isVersioned);
    assertThatThrownBy(() -> Run.of(scenario, Control.WORKLOAD, STOPPED))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("join-store", "twice");
  }

  private static void assertExact(Scenario scenario, Procedure procedure) {
    Guarantees.assertAll(Run.of(scenario, Control.WORKLOAD, procedure), Control.outcome());
  }

  private static void resize(Run run, Shape shape) {
    try (Engine engine =
        Engine.connect(TestCluster.clientConfig(), run.controlTopic(), Progress.NONE)) {
      engine.resize(run.request(shape));
    }
  }

  /** Suppress buffers live in memory, and are always read from the start. */
  private static Set<String> persistentChangelogs(Run run) {
    Set<String> changelogs = TopicRecords.internalTopics(run.app().id(), "-changelog");
    changelogs.removeIf(topic -> topic.matches(".*-held(-sums|-rows)?-store-changelog"));
    return changelogs;
  }

  /** Subscriptions that stay are rewritten if their subscriber has moved. */
  private static boolean isSubscription(String topic) {
    return topic.endsWith("-subscription-store-changelog");
  }
}
