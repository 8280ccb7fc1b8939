package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stayput.app.broker.EmbeddedBroker;
import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.Connection;
import io.stayput.resize.cluster.Groups;
import io.stayput.resize.cluster.Topics;
import io.stayput.resize.engine.Engine;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Three brokers. The second can be made to lag, and the third is down with some groups' offsets.
 */
@Tag("slow")
class DegradedClusterIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Deque<AutoCloseable> STARTED = new ArrayDeque<>();
  private static final int OFFSETS_PARTITIONS = 4;
  private static final String LEADERLESS = "leaderless";

  private static Admin admin;
  private static Map<String, Object> client;
  private static Map<String, Object> impatient;
  private static String laggingBroker;
  private static Site site;
  private static Topics sinceBefore;
  private static String hiddenReader;

  @BeforeAll
  static void start() {
    Map<String, String> settings =
        Map.of(
            "offsets.topic.num.partitions",
            "" + OFFSETS_PARTITIONS,
            "controller.quota.window.num",
            "2");
    EmbeddedBroker first = started(EmbeddedBroker.start(settings));
    client = Map.of("bootstrap.servers", first.bootstrapServers());
    impatient =
        Map.of(
            "bootstrap.servers", first.bootstrapServers(),
            "request.timeout.ms", 5_000,
            "default.api.timeout.ms", 5_000);
    admin = started(Admin.create(client));
    site = new Site(admin, impatient).plant("murmur2", 3);
    hiddenReader =
        IntStream.range(0, 10)
            .mapToObj(i -> "reader" + i)
            .filter(id -> offsetsPartition(id) != offsetsPartition(site.app))
            .findFirst()
            .orElseThrow();
    site.commitWith("", hiddenReader, site.input);
    site.create(LEADERLESS, 2, Map.of());
    site.create("reassigned", 2, Map.of());
    site.create("lagged", 1, Map.of());
    // The transaction coordinator, too, must come to lie on the first broker.
    Site.join(admin.fenceProducers(List.of("any")).all());

    laggingBroker =
        started(
                first.addBroker(
                    2,
                    Map.of(
                        "offsets.topic.num.partitions",
                        "" + OFFSETS_PARTITIONS,
                        "metric.reporters",
                        Lag.class.getName())))
            .bootstrapServers();
    try (EmbeddedBroker third =
        first.addBroker(
            3,
            Map.of(
                "offsets.topic.num.partitions",
                "" + OFFSETS_PARTITIONS,
                "controlled.shutdown.enable",
                "true"))) {
      List<NewTopic> placed =
          List.of(
              new NewTopic("on-second", Map.of(0, List.of(2))),
              new NewTopic("failed-over", Map.of(0, List.of(3, 1))));
      Site.join(admin.createTopics(placed).all());
      sinceBefore = new Topics(started(new Connection(impatient)));
      await()
          .atMost(PATIENCE)
          .ignoreExceptions()
          .until(() -> sinceBefore.endOffsets(List.of("failed-over")).size() == 1);
      reassign("__consumer_offsets", offsetsPartition(hiddenReader), 3);
      reassign(LEADERLESS, 1, 3);
      await().atMost(PATIENCE).until(() -> reassignments().isEmpty());
    }
    await().atMost(PATIENCE).until(() -> Site.join(admin.describeCluster().nodes()).size() == 2);
  }

  @AfterAll
  static void stop() {
    STARTED.forEach(started -> Utils.closeQuietly(started, "cluster"));
  }

  @Test
  void aGroupWithoutACoordinatorStopsTheResize() {
    assertThat(Site.join(admin.listGroups().all()))
        .extracting(GroupListing::groupId)
        .as("what Kafka lists, without an error")
        .containsExactly(site.app);

    assertThatThrownBy(() -> site.resize(site.request(5), Progress.NONE))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("Some groups cannot be listed");
    assertThat(site.partitions(site.changelog)).isEqualTo(3);
    try (Connection connection = new Connection(impatient)) {
      assertThat(new Groups(connection).running(List.of(site.app))).isEmpty();
    }
  }

  @Test
  void theControlTopicGetsThreeReplicasAllTheSame() {
    String control = "control";
    try (Engine engine = Engine.connect(client, control, Progress.NONE)) {
      engine.recordLayout(site.input, Layout.parse("murmur2"), List.of(), Hints.NONE, true);
    }

    var topic = Site.join(admin.describeTopics(List.of(control)).allTopicNames()).get(control);
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, control);
    var config = Site.join(admin.describeConfigs(List.of(resource)).all()).get(resource);
    assertThat(topic.partitions().get(0).replicas()).hasSize(3);
    assertThat(config.get("min.insync.replicas").value()).isEqualTo("2");
  }

  @Test
  void aPartitionWithoutALeaderIsRefused() {
    try (Connection connection = new Connection(impatient)) {
      assertThatThrownBy(() -> new Topics(connection).endOffsets(List.of(LEADERLESS)))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("No leader answers for " + LEADERLESS);
    }
  }

  @Test
  void aClientThatKnewTheOldLeaderFindsTheNewOne() {
    assertThat(sinceBefore.endOffsets(List.of("failed-over"))).hasSize(1);
  }

  @Test
  void aTopicGrowsWhileItIsReassigned() {
    reassign("reassigned", 1, 1, 3);

    try (Connection connection = new Connection(client)) {
      Topics topics = new Topics(connection);
      topics.grow(List.of("reassigned"), 4);
      assertThat(topics.endOffsets(List.of("reassigned"))).hasSize(4);
    }
    assertThat(reassignments()).containsExactly(new TopicPartition("reassigned", 1));
  }

  @Test
  void aGrowthWaitsOutAMutationQuota() {
    List<String> limited = IntStream.range(0, 5).mapToObj(i -> "limited" + i).toList();
    limited.forEach(topic -> site.create(topic, 1, Map.of()));
    var entity = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, "limited"));
    var rate = new ClientQuotaAlteration.Op("controller_mutation_rate", 2.0);
    Site.join(
        admin.alterClientQuotas(List.of(new ClientQuotaAlteration(entity, List.of(rate)))).all());
    Map<String, Object> config = new HashMap<>(impatient);
    config.put("client.id", "limited");

    // At two partitions a second, each step would take longer than the client's time-out.
    try (Connection connection = new Connection(config)) {
      Topics topics = new Topics(connection);
      topics.checkGrowth(limited, 6);
      topics.grow(limited, 6);
      assertThat(topics.endOffsets(limited)).hasSize(30);
    }
  }

  @Test
  void aBrokerThatLagsNeitherFailsAGrowthNorHidesItsPartitions() throws InterruptedException {
    List<String> lagged = List.of("lagged");
    try (Connection stale = new Connection(Map.of("bootstrap.servers", laggingBroker))) {
      Topics topics = new Topics(stale);
      // Once connected to both brokers, the client asks either at random.
      assertThat(topics.endOffsets(List.of("lagged", "on-second"))).hasSize(2);
      Lag.begin();
      // As if by an earlier request whose answer was lost.
      var grown = NewPartitions.increaseTo(2, List.of(List.of(1)));
      Site.join(admin.createPartitions(Map.of("lagged", grown)).all());

      topics.grow(lagged, 2);

      for (int look = 0; look < 100; look++) {
        assertThat(topics.endOffsets(lagged)).hasSize(2);
      }
    }
  }

  private static int offsetsPartition(String group) {
    return Utils.abs(group.hashCode()) % OFFSETS_PARTITIONS;
  }

  private static void reassign(String topic, int partition, Integer... brokers) {
    var target = Optional.of(new NewPartitionReassignment(List.of(brokers)));
    Site.join(
        admin
            .alterPartitionReassignments(Map.of(new TopicPartition(topic, partition), target))
            .all());
  }

  private static Set<TopicPartition> reassignments() {
    return Site.join(admin.listPartitionReassignments().reassignments()).keySet();
  }

  private static <T extends AutoCloseable> T started(T part) {
    STARTED.push(part);
    return part;
  }

  /** A broker plugin that is slow to reconfigure, on the thread that applies all metadata. */
  public static final class Lag implements MetricsReporter {
    private static final String SETTING = "test.lag";
    private static final CountDownLatch BEGUN = new CountDownLatch(1);

    static void begin() throws InterruptedException {
      var set = new AlterConfigOp(new ConfigEntry(SETTING, "on"), AlterConfigOp.OpType.SET);
      var broker = new ConfigResource(ConfigResource.Type.BROKER, "2");
      Site.join(admin.incrementalAlterConfigs(Map.of(broker, List.of(set))).all());
      assertThat(BEGUN.await(1, TimeUnit.MINUTES)).isTrue();
    }

    @Override
    public Set<String> reconfigurableConfigs() {
      return Set.of(SETTING);
    }

    @Override
    public void reconfigure(Map<String, ?> settings) {
      BEGUN.countDown();
      Utils.sleep(3_000);
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void init(List<KafkaMetric> metrics) {}

    @Override
    public void metricChange(KafkaMetric metric) {}

    @Override
    public void metricRemoval(KafkaMetric metric) {}

    @Override
    public void close() {}
  }
}
