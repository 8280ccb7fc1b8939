package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.app.broker.EmbeddedBroker;
import io.stayput.app.broker.Topics;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The copy behind a quota or a throttle, and while brokers die. */
@Tag("slow")
class SlowBrokersIT {
  /** The quota lets ten seconds' worth pass at once. The rest outlasts a transaction's 20 s. */
  @Test
  void aCopyBehindAQuotaOutlastsTheTransactionTimeout() {
    Site site = new Site().plant("murmur2", 3);
    String value = RecordLimitsIT.text(100_000);
    site.write(site.changelog, "murmur2", 3, value);
    long moving =
        Site.keys().stream()
            .filter(key -> Site.owner(key, "murmur2", 3) != Site.owner(key, "murmur2", 5))
            .count();
    var quota =
        new ClientQuotaAlteration.Op(
            "producer_byte_rate", Math.floor(moving * value.length() / 36.0));
    Site.join(
        TestCluster.admin()
            .alterClientQuotas(
                List.of(
                    new ClientQuotaAlteration(
                        new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, site.app)),
                        List.of(quota))))
            .all());
    Map<String, Object> client = TestCluster.clientConfig();
    client.putAll(Map.of("client.id", site.app, "compression.type", "none"));

    site.resize(client, site.request(5), Progress.NONE);

    Site.assertHolds(site.changelog, "murmur2", 5, value);
  }

  /** A partition has one marker for each transaction that wrote to it. */
  @Test
  void aThrottledCopyIsCommittedAsItGoes() {
    Site site = new Site().plant("murmur2", 1);
    site.write(site.changelog, "murmur2", 1, "a".repeat(10_000));

    site.resize(site.request(2).withMaxBytesPerSecond(230_000), Progress.NONE);

    TopicPartition added = new TopicPartition(site.changelog, 1);
    long end = TopicRecords.endOffsets(List.of(site.changelog)).get(added);
    assertThat(end - TopicRecords.readFrom(Map.of(added, 0L)).size()).isGreaterThan(1);
  }

  @Test
  void aReadThatWouldOutlastTheTombstonesIsRefusedLongBeforeItDoes() {
    Site site = new Site();
    site.fill(site.input, "murmur2", 1, Map.of());
    site.commit(site.app, site.input);
    site.create(site.changelog, 1, Map.of("delete.retention.ms", "12000"));
    site.write(site.changelog, "murmur2", 1, "a".repeat(10_000));
    Map<String, Object> smallFetches = TestCluster.clientConfig();
    smallFetches.put("max.partition.fetch.bytes", 1);

    assertThatThrownBy(
            () ->
                site.resize(
                    smallFetches, site.request(2).withMaxBytesPerSecond(10_000), Progress.NONE))
        .hasMessageContainingAll("would take about", "Raise its delete.retention.ms");
  }

  @Test
  void aLeaderMayDieDuringTheReadAndTheWritesAndOneWithoutSuccessorIsNamed() {
    Map<String, String> quick =
        Map.of("broker.session.timeout.ms", "4000", "broker.heartbeat.interval.ms", "300");
    try (EmbeddedBroker first = EmbeddedBroker.start(quick);
        Admin admin = Admin.create(Map.of("bootstrap.servers", first.bootstrapServers()))) {
      Map<String, Object> client = Map.of("bootstrap.servers", first.bootstrapServers());
      // A first resize puts Kafka's own topics on the broker that stays.
      new Site(admin, client).plant("murmur2", 1).resize(2);
      try (EmbeddedBroker second = first.addBroker(2, quick);
          EmbeddedBroker third = first.addBroker(3, quick);
          EmbeddedBroker fourth = first.addBroker(4, quick)) {
        Site site = plant(admin, client, List.of(2, 3, 1));
        Site doomed = plant(admin, client, List.of(4));
        Progress reading = Site.halfway("Reading the changelogs", second::close);
        Progress writing = Site.halfway("Copying", third::close);
        Map<String, Object> smallFetches = new HashMap<>(client);
        smallFetches.put("max.partition.fetch.bytes", 1);

        site.resize(smallFetches, site.request(2), both(reading, writing));

        var check = Site.succeeds(site.verify("--json")).json().get("checks").get(0);
        assertThat(check.get("entries").asInt()).isEqualTo(Site.KEYS);

        Map<String, Object> impatient = new HashMap<>(client);
        impatient.putAll(Map.of("request.timeout.ms", 2_000, "delivery.timeout.ms", 3_000));
        assertThatThrownBy(
                () ->
                    doomed.resize(impatient, doomed.request(2), Site.at("Copying", fourth::close)))
            .isInstanceOf(Refusal.class)
            .hasMessageContaining("did not take this run's writes in time");
      }
    }
  }

  /** A shrink from 3 partitions, so that all writes go to these replicas. */
  private static Site plant(Admin admin, Map<String, Object> client, List<Integer> replicas) {
    Site site = new Site(admin, client);
    Map<String, String> compact = Map.of("cleanup.policy", "compact");
    Site.join(
        admin
            .createTopics(
                List.of(
                    new NewTopic(site.input, Map.of(0, List.of(1), 1, List.of(1), 2, List.of(1))),
                    new NewTopic(site.control, Map.of(0, List.of(1))).configs(compact),
                    new NewTopic(site.changelog, Map.of(0, replicas, 1, replicas, 2, replicas))
                        .configs(compact)))
            .all());
    new Topics(admin).endOffsets(site.input, 3);
    new Topics(admin).endOffsets(site.changelog, 3);
    site.write(site.input, "murmur2", 3, "a");
    site.write(site.changelog, "murmur2", 3, "a".repeat(10_000));
    site.commit(site.app, site.input);
    return site;
  }

  private static Progress both(Progress one, Progress other) {
    return new Progress() {
      @Override
      public void step(String description, long total) {
        one.step(description, total);
        other.step(description, total);
      }

      @Override
      public void advance(long amount) {
        one.advance(amount);
        other.advance(amount);
      }
    };
  }
}
