package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.TestCluster;
import io.stayput.placement.Layout;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Retention between the steps of a resize from 2 to 3 partitions. Deleting records raises a log's
 * start as retention does, and at a chosen moment.
 */
class RetentionIT {
  private static final long DAY = Duration.ofDays(1).toMillis();

  private final Site site = new Site();

  @BeforeEach
  void plant() {
    site.fill(site.input, "jump", 2, Map.of());
    site.commit(site.app, site.input);
    site.fill(
        site.changelog,
        "jump",
        2,
        Map.of("cleanup.policy", "compact,delete", "retention.ms", "" + DAY));
  }

  @Test
  void copiesThatArePastRetentionMayGoBeforeTheyAreReadBack() {
    long old = System.currentTimeMillis() - 2 * DAY;
    site.send(
        Site.keys().stream()
            .filter(key -> after(key) == 2)
            .map(key -> new ProducerRecord<>(site.changelog, before(key), old, key, "a"))
            .toList());

    resize("Reading the copies", () -> empty(2));

    assertHolds(key -> after(key) != 2);
  }

  @Test
  void copiesThatGoBeforeTheirTimeStopTheRunBeforeAnyTombstone() {
    assertThatThrownBy(() -> resize("Reading the copies", () -> empty(2)))
        .hasMessageContaining("retention.bytes");
    Site.assertHolds(site.changelog, "jump", 2, "a");

    site.resize(3, "--layout", "jump");
    assertHolds(key -> true);
  }

  @Test
  void aDeleteThatRetentionTakesUnreadDoesNotBringItsKeyBack() {
    String deleted = Site.movingKey("jump", 2, 3);

    resize("Growing the internal", () -> deleteAndEmpty(deleted));

    assertHolds(key -> before(key) != before(deleted));
  }

  @Test
  void copiesGoWithOriginalsThatRetentionTookUnread() {
    String deleted = Site.movingKey("jump", 2, 3);

    resize("Copying", () -> deleteAndEmpty(deleted));

    assertHolds(key -> before(key) != before(deleted));
  }

  @Test
  void originalsThatExpireAfterTheyWereReadRaiseNoAlarm() {
    resize("Copying", () -> empty(0));

    assertHolds(key -> after(key) != 0);
  }

  @Test
  void tombstonesMayGoWithTheirOriginalsBeforeTheyAreReadBack() {
    resize("Verifying", () -> empty(0));

    assertHolds(key -> after(key) != 0);
  }

  @Test
  void aLogThatHasBecomeShorterStopsTheRun() {
    Runnable makeAgain =
        () -> {
          Site.join(TestCluster.admin().deleteTopics(List.of(site.changelog)).all());
          await()
              .until(
                  () ->
                      !Site.join(TestCluster.admin().listTopics().names())
                          .contains(site.changelog));
          site.create(site.changelog, 2, Map.of());
        };

    assertThatThrownBy(() -> resize("Growing the internal", makeAgain))
        .hasMessageContaining("lost its newest records");
  }

  private void resize(String step, Runnable action) {
    site.resize(site.request(3).withLayout(Layout.parse("jump")), Site.at(step, action));
  }

  private void deleteAndEmpty(String key) {
    site.put(site.changelog, before(key), key, null);
    empty(before(key));
  }

  private void empty(int partition) {
    var all =
        Map.of(new TopicPartition(site.changelog, partition), RecordsToDelete.beforeOffset(-1));
    Site.join(TestCluster.admin().deleteRecords(all).all());
  }

  private void assertHolds(Predicate<String> kept) {
    assertThat(Site.live(site.changelog).keySet())
        .containsExactlyInAnyOrderElementsOf(
            Site.keys().stream().filter(kept).map(key -> after(key) + " " + key).toList());
    Site.succeeds(site.verify());
  }

  private static int before(String key) {
    return Site.owner(key, "jump", 2);
  }

  private static int after(String key) {
    return Site.owner(key, "jump", 3);
  }
}
