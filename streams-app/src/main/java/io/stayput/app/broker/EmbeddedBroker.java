package io.stayput.app.broker;

import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.ServerSocketFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.helpers.NOPLogger;

/**
 * A one-node Kafka cluster on loopback, whose files are removed when it closes.
 *
 * <p>It has three listeners: {@code CLIENT}, which {@link #bootstrapServers()} names, and {@code
 * INTERNAL} and {@code CONTROLLER} for the node's own traffic. Their sockets are bound before the
 * configuration names them, so no other process can take a port in between.
 */
public final class EmbeddedBroker implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int CONTROLLER_ID = 1;
  private static final String CLIENT = "CLIENT";
  private static final String INTERNAL = "INTERNAL";
  private static final String CONTROLLER = "CONTROLLER";

  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private final Map<String, ServerSocketChannel> sockets = new HashMap<>();
  private final int nodeId;
  private final String clusterId;
  private final EmbeddedBroker first;

  private EmbeddedBroker(int nodeId, @Nullable EmbeddedBroker first) {
    this.nodeId = nodeId;
    this.clusterId = first == null ? Uuid.randomUuid().toString() : first.clusterId;
    this.first = first == null ? this : first;
  }

  /** Starts a plaintext broker, and returns once it serves clients. */
  public static EmbeddedBroker start() {
    return start(Map.of());
  }

  /**
   * Starts a broker with some settings replaced. To secure the clients' listener, set {@code
   * listener.security.protocol.map} to {@code
   * CLIENT:SASL_SSL,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT}; with an authorizer, the node's own
   * traffic then needs {@code super.users=User:ANONYMOUS}.
   */
  public static EmbeddedBroker start(Map<String, String> overrides) {
    return start(new EmbeddedBroker(CONTROLLER_ID, null), overrides);
  }

  /** Adds a broker to this node's cluster. Closing it is as abrupt, to the others, as a crash. */
  public EmbeddedBroker addBroker(int id, Map<String, String> overrides) {
    return start(new EmbeddedBroker(id, first), overrides);
  }

  private static EmbeddedBroker start(EmbeddedBroker broker, Map<String, String> overrides) {
    try {
      broker.boot(overrides);
      return broker;
    } catch (Exception e) {
      broker.close();
      throw new IllegalStateException("The embedded broker did not start: " + e.getMessage(), e);
    }
  }

  /** The address for clients, as {@code 127.0.0.1:PORT}. */
  public String bootstrapServers() {
    return address(CLIENT);
  }

  @Override
  public synchronized void close() {
    while (!started.isEmpty()) {
      Utils.closeQuietly(started.pop(), "embedded broker");
    }
  }

  private void boot(Map<String, String> overrides) throws Exception {
    Path directory = Files.createTempDirectory("stayput-broker-");
    started.push(() -> Utils.delete(directory.toFile()));
    for (String listener : listeners()) {
      ServerSocketChannel socket = ServerSocketChannel.open();
      started.push(socket);
      socket.bind(new InetSocketAddress(LOOPBACK, 0), 1024).configureBlocking(false);
      sockets.put(listener, socket);
    }
    Map<String, String> settings = defaults(directory);
    settings.putAll(overrides);
    KafkaConfig config = KafkaConfig.apply(settings, false);
    format(directory);

    var storage = KafkaRaftServer.initializeLogDirs(config, NOPLogger.NOP_LOGGER, "");
    ServerSocketFactory boundSockets = (listener, address, backlog, buffer) -> socket(listener);
    SharedServer shared =
        new SharedServer(
            config,
            storage._1(),
            Time.SYSTEM,
            new Metrics(),
            CompletableFuture.completedFuture(
                Map.of(CONTROLLER_ID, new InetSocketAddress(LOOPBACK, first.port(CONTROLLER)))),
            List.of(),
            new StandardFaultHandlerFactory(),
            boundSockets);
    BrokerServer broker = new BrokerServer(shared);
    if (nodeId == CONTROLLER_ID) {
      ControllerServer controller =
          new ControllerServer(shared, KafkaRaftServer.configSchema(), storage._2());
      started.push(controller::shutdown);
      controller.startup();
    }
    started.push(() -> broker.shutdown(Duration.ofSeconds(10)));
    broker.startup();
  }

  private List<String> listeners() {
    return nodeId == CONTROLLER_ID
        ? List.of(CLIENT, INTERNAL, CONTROLLER)
        : List.of(CLIENT, INTERNAL);
  }

  private Map<String, String> defaults(Path directory) {
    Map<String, String> settings = new HashMap<>();
    settings.put("process.roles", nodeId == CONTROLLER_ID ? "broker,controller" : "broker");
    settings.put("node.id", String.valueOf(nodeId));
    settings.put("log.dirs", directory.toString());
    settings.put("listeners", listeners().stream().map(this::url).collect(Collectors.joining(",")));
    settings.put(
        "listener.security.protocol.map",
        "CLIENT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT");
    settings.put("inter.broker.listener.name", INTERNAL);
    settings.put("controller.listener.names", CONTROLLER);
    settings.put("controller.quorum.voters", CONTROLLER_ID + "@" + first.address(CONTROLLER));
    settings.put("controlled.shutdown.enable", "false");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("group.streams.initial.rebalance.delay.ms", "0");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20));
    return settings;
  }

  private void format(Path directory) throws Exception {
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(nodeId)
        .setClusterId(clusterId)
        .addDirectory(directory.toString())
        .setMetadataLogDirectory(directory.toString())
        .setControllerListenerName(CONTROLLER)
        .run();
  }

  private String url(String listener) {
    return listener + "://" + address(listener);
  }

  private String address(String listener) {
    return Utils.formatAddress(LOOPBACK.getHostAddress(), port(listener));
  }

  private int port(String listener) {
    return socket(listener).socket().getLocalPort();
  }

  private ServerSocketChannel socket(String listener) {
    return Objects.requireNonNull(sockets.get(listener), listener);
  }
}
