package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.resize.Progress;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Planted damage fails verification, on its own and as a resize's last step. */
class VerifyIT {
  private static final String KEY = Site.movingKey("murmur2", 3, 5);
  private static final int OWNER = Site.owner(KEY, "murmur2", 5);

  private final Site site = new Site().plant("murmur2", 3);

  @Test
  void takesUnpurgedRepartitionRecordsForHistory() {
    String repartition = site.app + "-by-name-repartition";
    site.fill(repartition, "murmur2", 3, Map.of());
    site.commit(site.app, repartition);
    site.resize(2);
    site.write(repartition, "murmur2", 2, "b");

    Site.succeeds(site.run("verify", "--topic", repartition));
    assertThat(Site.succeeds(site.run("audit", "--topic", repartition)).out())
        .contains("written by 'murmur2 partitions=2'");
  }

  @Test
  void findsAKeyInASecondPartitionAndAWrongLayout() {
    Site.succeeds(site.verify());
    Site.fails(site.verify("--layout", "jump"), "FAILED", "does not own them");

    site.put(site.changelog, (Site.owner(KEY, "murmur2", 3) + 1) % 3, KEY, "a");

    Site.fails(site.verify(), "1 of its 121 entries", "'" + KEY + "'");
  }

  @Test
  void findsAnInputThatHasOutgrownItsStore() {
    TestCluster.growTopic(site.input, 5);
    Site.fails(site.verify(), "no topic that the app reads does");
  }

  @Test
  void findsAChangedAndALostEntryUntilTheAppGoesOn() {
    site.resize(5);
    assertThat(Site.succeeds(site.verify()).out()).contains("as before the resize");

    site.put(site.changelog, OWNER, KEY, "changed");
    Site.fails(site.verify(), "its 120 live entries differ from the 120");
    site.put(site.changelog, OWNER, KEY, null);
    Site.fails(site.verify(), "its 119 live entries differ from the 120");

    site.write(site.input, "murmur2", 5, "b");
    site.commit(site.app, site.input);
    assertThat(Site.succeeds(site.verify()).out()).doesNotContain("as before the resize");
  }

  @Test
  void findsAWriterStillOnTheOldCount() {
    site.resize(5);
    Site.succeeds(site.run("verify", "--topic", site.input));

    site.put(site.input, Site.owner(KEY, "murmur2", 3), KEY, "b");

    Site.fails(site.run("verify", "--topic", site.input), "'" + KEY + "'");
  }

  @Test
  void aDamagedCopyIsMadeAgain() {
    site.crashAt("Reading the copies", site.request(5));
    site.put(site.changelog, OWNER, KEY, "changed");

    // The original is still there, so the next run copies it again.
    InterruptionIT.assertFinishes(site);
  }

  @ParameterizedTest
  @CsvSource({
    "true, changed, live entries differ",
    "true, , its 119 live entries",
    "false, a, 1 entries lie in a partition"
  })
  void damageKeepsTheAppFromBeingReleased(boolean atOwner, String value, String problem) {
    int partition = atOwner ? OWNER : OWNER == 4 ? 3 : 4;
    Progress damage = Site.at("Verifying", () -> site.put(site.changelog, partition, KEY, value));

    assertThatThrownBy(() -> site.resize(site.request(5), damage))
        .hasMessageContainingAll("Verification failed for " + site.changelog, problem);
    Site.fails(site.tryResize(5), problem, "The app is not released");
    assertThat(site.partitions(site.input)).isEqualTo(3);
  }

  @Test
  void aResizeThatFailedVerificationFinishesOnceRepaired() {
    ConsumerRecord<String, String> original =
        TopicRecords.readAll(site.changelog).stream()
            .filter(record -> record.key().equals(KEY))
            .findFirst()
            .orElseThrow();
    site.crashAt("Verifying", site.request(5));
    site.put(site.changelog, OWNER, KEY, null);
    Site.fails(site.tryResize(5), "Verification failed");

    site.send(
        List.of(
            new ProducerRecord<>(
                site.changelog, OWNER, original.timestamp(), KEY, original.value())));

    InterruptionIT.assertFinishes(site);
  }
}
