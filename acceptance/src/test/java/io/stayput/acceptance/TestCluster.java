package io.stayput.acceptance;

import io.stayput.app.broker.EmbeddedBroker;
import io.stayput.app.broker.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;

/** The broker that all tests in a JVM share. It starts on first use and stops with the JVM. */
public final class TestCluster {
  /** A system property with the address of other brokers, if it is set before the first use. */
  public static final String OTHER_BROKERS = "stayput.test.brokers";

  /** Broker settings that keep the tests' waits short. */
  public static final class Quick {
    public static final Map<String, String> SETTINGS =
        Map.of(
            "log.cleaner.backoff.ms", "200",
            "group.min.session.timeout.ms", "1000",
            "transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000",
            "group.streams.min.heartbeat.interval.ms", "200",
            "group.streams.heartbeat.interval.ms", "200",
            "group.streams.assignment.interval.ms", "0",
            "group.consumer.min.heartbeat.interval.ms", "200",
            "group.consumer.heartbeat.interval.ms", "200",
            "group.consumer.assignment.interval.ms", "0");

    private Quick() {}
  }

  private static final String SERVERS =
      Objects.requireNonNullElseGet(System.getProperty(OTHER_BROKERS), TestCluster::startBroker);
  private static final Admin ADMIN = Admin.create(clientConfig());
  private static final AtomicInteger NAMES = new AtomicInteger();

  private TestCluster() {}

  private static String startBroker() {
    EmbeddedBroker broker = EmbeddedBroker.start(Quick.SETTINGS);
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
    return broker.bootstrapServers();
  }

  public static String bootstrapServers() {
    return SERVERS;
  }

  /** A new, mutable map with what any client needs to connect. */
  public static Map<String, Object> clientConfig() {
    return new HashMap<>(Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers()));
  }

  /** A shared client: do not close it. */
  public static Admin admin() {
    return ADMIN;
  }

  /** A name for a topic or group that no other test uses, and that no other name starts with. */
  public static String uniqueName(String stem) {
    return String.format("%s%04d", stem, NAMES.incrementAndGet());
  }

  public static void createTopic(String name, int partitions) {
    createTopic(name, partitions, Map.of());
  }

  /** Returns once every partition's leader accepts writes. */
  public static void createTopic(String name, int partitions, Map<String, String> configs) {
    new Topics(ADMIN).create(name, partitions, configs);
  }

  /** Adds partitions as {@code kafka-topics} would, and returns once they accept writes. */
  public static void growTopic(String name, int partitions) {
    new Topics(ADMIN).grow(name, partitions);
  }
}
