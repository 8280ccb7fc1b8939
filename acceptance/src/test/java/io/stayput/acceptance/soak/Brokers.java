package io.stayput.acceptance.soak;

import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.live.Child;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** Three processes on loopback, each a broker and a controller, that compact all the time. */
final class Brokers implements AutoCloseable {
  static final int COUNT = 3;

  /** Below the range from which the system gives out ports, so none is taken during a restart. */
  private static final int FIRST_PORT = 20_000;

  private static final int PORTS = 10_000;
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      controller.listener.names=CONTROLLER
      controller.quorum.fetch.timeout.ms=4000
      broker.heartbeat.interval.ms=500
      broker.session.timeout.ms=5000
      replica.lag.time.max.ms=6000
      auto.leader.rebalance.enable=false
      default.replication.factor=3
      min.insync.replicas=2
      offsets.topic.num.partitions=3
      transaction.state.log.num.partitions=3
      group.initial.rebalance.delay.ms=0
      group.streams.initial.rebalance.delay.ms=0
      log.roll.ms=3000
      log.index.size.max.bytes=8192
      log.cleaner.min.cleanable.ratio=0.01
      log.cleaner.dedupe.buffer.size=4194304
      log.segment.delete.delay.ms=1000
      """;

  private final List<Service> nodes = new ArrayList<>();

  /** Becomes the {@link TestCluster}, which nothing in this JVM may have used before. */
  Brokers(Path directory) {
    List<String> addresses =
        new Random()
            .ints(FIRST_PORT, FIRST_PORT + PORTS)
            .distinct()
            .filter(Brokers::isFree)
            .limit(2 * COUNT)
            .mapToObj(port -> "127.0.0.1:" + port)
            .toList();
    String voters =
        IntStream.range(0, COUNT)
            .mapToObj(id -> id + "@" + addresses.get(COUNT + id))
            .collect(Collectors.joining(","));
    String cluster = Uuid.randomUuid().toString();
    for (int id = 0; id < COUNT; id++) {
      Path home = directory.resolve("broker-" + id);
      List<String> lines = new ArrayList<>(SETTINGS.lines().toList());
      lines.addAll(Child.lines(TestCluster.Quick.SETTINGS));
      lines.addAll(
          Child.lines(
              Map.of(
                  "node.id",
                  id,
                  "cluster.id",
                  cluster,
                  "controller.quorum.voters",
                  voters,
                  "log.dirs",
                  home.resolve("data"),
                  "advertised.listeners",
                  "PLAINTEXT://" + addresses.get(id),
                  "listeners",
                  "PLAINTEXT://%s,CONTROLLER://%s"
                      .formatted(addresses.get(id), addresses.get(COUNT + id)))));
      nodes.add(new Service(() -> new Child(home, Node.class, same -> lines)));
    }
    String servers = String.join(",", addresses.subList(0, COUNT));
    System.setProperty(TestCluster.OTHER_BROKERS, servers);
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }

  List<Service> nodes() {
    return nodes;
  }

  /**
   * Waits until all three hold all that was written, and lead their shares again. No leader moves
   * later, which could make even a stock at-least-once app repeat events.
   */
  void awaitInSync() {
    nodes.forEach(node -> node.child().awaitOutput(Node.STARTED));
    Admin admin = TestCluster.admin();
    await("three brokers in sync")
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(300))
        .dontCatchUncaughtExceptions()
        .ignoreException(ExecutionException.class)
        .until(
            () -> {
              Set<String> topics =
                  admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get();
              List<TopicPartitionInfo> partitions =
                  admin.describeTopics(topics).allTopicNames().get().values().stream()
                      .flatMap(topic -> topic.partitions().stream())
                      .toList();
              if (admin.describeCluster().nodes().get().size() < COUNT
                  || partitions.stream().anyMatch(partition -> partition.isr().size() < COUNT)) {
                return false;
              }
              admin.electLeaders(ElectionType.PREFERRED, null).partitions().get();
              return partitions.stream()
                  .allMatch(partition -> partition.replicas().get(0).equals(partition.leader()));
            });
  }

  /** How many of an app's changelog partitions the first broker's cleaner has worked on. */
  long compactedChangelogs(String application) throws IOException {
    Path data = nodes.get(0).child().log().resolveSibling("data");
    return Files.readAllLines(data.resolve("cleaner-offset-checkpoint")).stream()
        .filter(line -> line.startsWith(application + "-") && line.contains("-changelog "))
        .count();
  }

  @Override
  public void close() {
    nodes.forEach(Service::close);
  }

  /** One node, which formats its storage when it first starts. */
  static final class Node {
    static final String STARTED = "This node has started.";

    private Node() {}

    public static void main(String[] lines) throws Exception {

      Properties settings = Child.settings(lines);
      String data = settings.getProperty("log.dirs");
      new Formatter()
          .setPrintStream(System.out)
          .setNodeId(Integer.parseInt(settings.getProperty("node.id")))
          .setClusterId(settings.getProperty("cluster.id"))
          .addDirectory(data)
          .setMetadataLogDirectory(data)
          .setControllerListenerName("CONTROLLER")
          .setIgnoreFormatted(true)
          .run();
      new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM).startup();
      System.out.println(STARTED);
      Child.obey(order -> {});
    }
  }
}
