package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.placement.Layout;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Crashes, rivals and compaction in the middle of a resize. */
class InterruptionIT {
  private final Site site = new Site();

  @Test
  void aRunThatIsTakenOverStopsWaiting() {
    site.plant("jump", 2);
    ResizeRequest request =
        site.request(3)
            .withLayout(Layout.parse("jump"))
            .withExternalGrow(true)
            .withTimeout(Duration.ofMinutes(1));
    Runnable fence =
        () -> Site.join(TestCluster.admin().fenceProducers(List.of(site.control)).all());

    assertThatThrownBy(() -> site.resize(request, Site.at("Waiting for someone", fence)))
        .hasMessageContaining("another run took over");

    site.resize(
        request, Site.at("Waiting for someone", () -> TestCluster.growTopic(site.input, 3)));
    Site.assertHolds(site.changelog, "jump", 3, "a");
  }

  @ParameterizedTest
  @CsvSource({
    "Growing the internal, grow",
    "Reading the latest, copy",
    "Copying, copy",
    "Reading the copies, copy",
    "Tombstoning, tombstone",
    "Verifying, verify",
    "Growing site, release"
  })
  void theSameCommandFinishesAfterACrashAt(String step, String phase) {
    site.plant("murmur2", 3).crashAt(step, site.request(5));
    assertThat(site.run("status").out())
        .contains(
            "Phase:   " + phase,
            "It waits for someone to run: stayput resize --topic " + site.input);

    assertFinishes(site);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Copying", "Tombstoning"})
  void theSameCommandFinishesAfterACrashHalfwayThrough(String step) {
    site.plant("murmur2", 3);
    assertThatThrownBy(
            () ->
                site.resize(
                    site.request(5),
                    Site.halfway(
                        step,
                        () -> {
                          throw new Site.Crash();
                        })))
        .isInstanceOf(Site.Crash.class);

    assertFinishes(site);
  }

  /** Counts the steps instead of naming them, so that a new one is covered too. */
  @Test
  @Tag("slow")
  void movingRecordsSurvivesTwoCrashesAtEveryStep() {
    for (int step = 1; ; step++) {
      Site table = new Site();
      table.plantStore(table.input, "murmur2", 3);
      table.plantStore(table.changelog, "murmur2", 3);
      table.commit(table.app, table.input);
      if (!crashesAtStep(table, step)) {
        assertThat(step).isGreaterThan(15);
        return;
      }
      crashesAtStep(table, step);
      table.resize(5, "--move-records");
      Site.assertHolds(table.input, "murmur2", 5, "a");
      Site.assertHolds(table.changelog, "murmur2", 5, "a");
      var ends = TopicRecords.endOffsets(List.of(table.input));
      table
          .offsets(table.app)
          .forEach((at, commit) -> assertThat(commit.offset()).isEqualTo(ends.get(at)));
    }
  }

  private static boolean crashesAtStep(Site site, int number) {
    AtomicInteger left = new AtomicInteger(number);
    try {
      site.resize(
          site.request(5).withMoveRecords(true),
          (step, total) -> {
            if (left.decrementAndGet() == 0) {
              throw new Site.Crash();
            }
          });
      return false;
    } catch (Site.Crash e) {
      return true;
    }
  }

  @Test
  void aSecondRunOfTheSameResizeTakesOverAndTheFirstWritesNoMore() {
    site.plant("murmur2", 3);
    Progress rival =
        Site.halfway(
            "Copying",
            () -> {
              site.resize(5);
              site.write(site.changelog, "murmur2", 5, "newer");
            });

    assertThatThrownBy(() -> site.resize(site.request(5), rival))
        .hasMessageContaining("another run took over");

    Site.assertHolds(site.changelog, "murmur2", 5, "newer");
  }

  @Test
  void anotherResizeIsRefusedAndDoesNotDisturbTheFirst() {
    site.plant("murmur2", 3);

    site.resize(
        site.request(5),
        Site.halfway(
            "Copying",
            () -> {
              Site.fails(
                  site.tryResize(7),
                  "Another resize is unfinished, in phase copy",
                  "--partitions 5");
              Site.fails(site.verify(), "A resize is unfinished");
            }));

    Site.assertHolds(site.changelog, "murmur2", 5, "a");
  }

  @Test
  void ofTwoResizesThatPlanAtOnceOnlyOneChangesAnything() {
    site.plant("murmur2", 3);

    assertThatThrownBy(
            () ->
                site.resize(
                    site.request(7), Site.halfway("Reading the changelogs", () -> site.resize(5))))
        .isInstanceOf(Refusal.class);

    assertThat(site.partitions(site.changelog)).isEqualTo(5);
    Site.assertHolds(site.changelog, "murmur2", 5, "a");
  }

  @Test
  void compactionOfTheOriginalsAndTheirTombstonesLosesNothing() {
    ResizeRequest request = plantEagerlyCompacted();
    assertThatThrownBy(
            () ->
                site.resize(
                    request,
                    Site.halfway(
                        "Tombstoning",
                        () -> {
                          throw new Site.Crash();
                        })))
        .isInstanceOf(Site.Crash.class);

    site.configure(site.changelog, "delete.retention.ms", "0");
    Site.fails(site.tryResize(3), "Raise its delete.retention.ms");
    awaitOldPartitions(
        old -> old.size() < Site.KEYS && old.stream().allMatch(record -> record.value() != null));
    site.configure(site.changelog, "delete.retention.ms", "86400000");

    site.resize(3, "--layout", "jump");
    Site.assertHolds(site.changelog, "jump", 3, "a");
  }

  @Test
  void compactionBetweenTheTombstonesAndTheirCheckLosesNothing() {
    site.resize(
        plantEagerlyCompacted(),
        Site.at("Verifying", () -> awaitOldPartitions(old -> old.size() == Site.KEYS)));

    Site.assertHolds(site.changelog, "jump", 3, "a");
  }

  private ResizeRequest plantEagerlyCompacted() {
    site.fill(site.input, "jump", 2, Map.of());
    site.commit(site.app, site.input);
    site.fill(
        site.changelog,
        "jump",
        2,
        Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
    return site.request(3).withLayout(Layout.parse("jump"));
  }

  private void awaitOldPartitions(Predicate<List<ConsumerRecord<String, String>>> compacted) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              // Only a later record closes a segment, and so lets the cleaner at it.
              site.put(site.changelog, 0, "filler", null);
              site.put(site.changelog, 1, "filler", null);
              return compacted.test(
                  TopicRecords.readAll(site.changelog).stream()
                      .filter(record -> record.partition() < 2 && !record.key().equals("filler"))
                      .toList());
            });
  }

  static void assertFinishes(Site site) {
    site.resize(5);
    Site.assertHolds(site.changelog, "murmur2", 5, "a");
    assertThat(site.partitions(site.input)).isEqualTo(5);
    assertThat(site.offsets(site.app)).hasSize(5);
  }
}
