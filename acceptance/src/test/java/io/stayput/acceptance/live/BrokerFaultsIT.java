package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.workload.WhileRunning;
import io.stayput.app.broker.EmbeddedBroker;
import io.stayput.app.broker.Topics;
import io.stayput.control.ControlRecord;
import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.engine.Engine;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Followers on clusters of their own: one loses a broker, and one takes away a permission. */
@Tag("slow")
class BrokerFaultsIT {
  private static final String TOPIC = "orders";
  private static final String CONTROL = ControlRecord.DEFAULT_TOPIC;
  private static final ResizeRequest GROWTH = ResizeRequest.of(List.of(TOPIC), 3);
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @Test
  void losingTheControlTopicsLeaderHoldsUpNoSendAndAResizeCanFollow() throws Exception {
    Map<String, String> replicated = Map.of("transaction.state.log.replication.factor", "3");
    try (EmbeddedBroker first = EmbeddedBroker.start(replicated);
        EmbeddedBroker second = first.addBroker(2, replicated);
        EmbeddedBroker lost = first.addBroker(3, replicated)) {
      Map<String, Object> client =
          Map.of("bootstrap.servers", first.bootstrapServers() + "," + second.bootstrapServers());
      try (Admin admin = Admin.create(client);
          Engine engine = Engine.connect(client, CONTROL, Progress.NONE)) {
        admin
            .createTopics(
                List.of(
                    new NewTopic(TOPIC, Map.of(0, List.of(1, 2), 1, List.of(2, 1))),
                    new NewTopic(CONTROL, Map.of(0, List.of(3, 1, 2)))
                        .configs(Map.of("cleanup.policy", "compact"))))
            .all()
            .get();
        new Topics(admin).endOffsets(TOPIC, 2);
        engine.recordLayout(TOPIC, Layout.parse("jump"), List.of(), Hints.NONE, true);

        // With no time to block, a send that had to wait for the control topic would fail.
        try (var producer = follower(client, Map.of("max.block.ms", 0))) {
          await()
              .atMost(Duration.ofMinutes(1))
              .ignoreExceptions()
              .until(() -> send(producer, "key") >= 0);
          lost.close();
          long lease = System.nanoTime() + Duration.ofSeconds(35).toNanos();
          while (System.nanoTime() - lease < 0) {
            assertThat(send(producer, "key")).isEqualTo(Input.owner("jump partitions=2", "key"));
            Utils.sleep(100);
          }
        }
        try (var producer = follower(client, Map.of())) {
          assertFollowsGrowth(producer, engine);
        }
      }
    }
  }

  @Test
  void aProducerThatIsCutOffIsNamedAndFailsUntilItHasItsPermissionsBack() throws Exception {
    try (EmbeddedBroker broker =
            EmbeddedBroker.start(
                Map.of(
                    "listener.security.protocol.map",
                        "CLIENT:SASL_PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
                    "sasl.enabled.mechanisms", "PLAIN",
                    "listener.name.client.plain.sasl.jaas.config",
                        LOGIN + "user_admin=\"admin\" user_shop=\"shop\";",
                    "authorizer.class.name",
                        "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                    "super.users", "User:ANONYMOUS;User:admin"));
        Admin admin = Admin.create(login(broker, "admin"))) {
      List<String> steps = new CopyOnWriteArrayList<>();
      new Topics(admin).create(TOPIC, 2, Map.of());
      admin.createAcls(List.of(allow(TOPIC, AclOperation.WRITE))).all().get();
      AclBinding read = allow(CONTROL, AclOperation.READ);
      AclBinding write = allow(CONTROL, AclOperation.WRITE);
      try (Engine engine =
              Engine.connect(login(broker, "admin"), CONTROL, (step, total) -> steps.add(step));
          var producer =
              follower(
                  login(broker, "shop"),
                  Map.of(
                      "client.id",
                      "shop",
                      "stayput.lease.ms",
                      3_000,
                      "request.timeout.ms",
                      3_000,
                      "delivery.timeout.ms",
                      4_000,
                      "max.block.ms",
                      4_000))) {
        engine.recordLayout(TOPIC, Layout.parse("jump"), List.of(), Hints.NONE, true);
        awaitRefusal(producer);
        admin.createAcls(List.of(read, write)).all().get();
        awaitPlacement(producer, "jump partitions=2");

        // It can still renew its lease, but never read a signal.
        admin.deleteAcls(List.of(read.toFilter())).all().get();
        try (var other = follower(login(broker, "admin"), Map.of())) {
          awaitRefusal(producer);
          assertFollowsGrowth(other, engine);
        }
        assertThat(steps).anyMatch(step -> step.contains("shop in process"));

        admin.createAcls(List.of(read)).all().get();
        awaitPlacement(producer, "jump partitions=3");
      }
    }
  }

  private static void assertFollowsGrowth(Producer<String, String> producer, Engine engine)
      throws Exception {
    assertPlaces(producer, "jump partitions=2");
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .until(() -> engine.plan(GROWTH).live());
    engine.resize(GROWTH.withTimeout(Duration.ofMinutes(1)));
    assertPlaces(producer, "jump partitions=3");
  }

  private static void awaitRefusal(Producer<String, String> producer) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> send(producer, "key"))
                    .hasMessageContainingAll(CONTROL, "needs the Read and Write permissions"));
  }

  private static void awaitPlacement(Producer<String, String> producer, String layout) {
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(() -> send(producer, "key") >= 0);
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(() -> assertPlaces(producer, layout));
  }

  private static void assertPlaces(Producer<String, String> producer, String layout)
      throws Exception {
    for (int key = 0; key < 20; key++) {
      assertThat(send(producer, "k" + key)).isEqualTo(Input.owner(layout, "k" + key));
    }
  }

  private static int send(Producer<String, String> producer, String key) throws Exception {
    return producer.send(new ProducerRecord<>(TOPIC, key, "1")).get().partition();
  }

  private static Producer<String, String> follower(
      Map<String, Object> client, Map<String, ?> extra) {
    Map<String, Object> settings = new HashMap<>(client);
    settings.putAll(WhileRunning.follower(CONTROL));
    settings.putAll(extra);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  private static Map<String, Object> login(EmbeddedBroker broker, String user) {
    return Map.of(
        "bootstrap.servers",
        broker.bootstrapServers(),
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        LOGIN + "username=\"%1$s\" password=\"%1$s\";".formatted(user));
  }

  private static AclBinding allow(String topic, AclOperation operation) {
    return new AclBinding(
        new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
        new AccessControlEntry("User:shop", "*", operation, AclPermissionType.ALLOW));
  }
}
