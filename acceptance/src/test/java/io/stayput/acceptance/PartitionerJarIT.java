package io.stayput.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.stayput.StayputInterceptor;
import io.stayput.StayputPartitioner;
import io.stayput.acceptance.workload.WhileRunning;
import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.engine.Engine;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.AbstractList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

/** Real sends through the packaged jar, with nothing beside it but one Kafka client and SLF4J. */
@ParameterizedClass(name = "kafka-clients {0}")
@ValueSource(strings = {"2.8.2", "3.9.2", "current"})
final class PartitionerJarIT {
  private static final int PARTITIONS = 6;
  private static final List<byte[]> KEYS =
      IntStream.range(0, 300).mapToObj(i -> "k".repeat(i).getBytes(UTF_8)).toList();

  private final URLClassLoader isolated;
  private final String topic = TestCluster.uniqueName("jar");

  PartitionerJarIT(String version) throws IOException {
    URL client =
        version.equals("current")
            ? originOf(KafkaProducer.class)
            : Path.of("target/clients/kafka-clients-" + version + ".jar").toUri().toURL();
    URL plugin = originOf(StayputPartitioner.class);
    assertThat(plugin.getPath()).endsWith(".jar");
    isolated =
        new URLClassLoader(
            new URL[] {client, plugin, originOf(Logger.class), originOf(IsolatedSender.class)},
            ClassLoader.getPlatformClassLoader());
    TestCluster.createTopic(topic, PARTITIONS);
  }

  @AfterEach
  void closeLoader() throws IOException {
    isolated.close();
  }

  @Test
  void keysLandWhereTheirLayoutSays() throws Exception {
    for (String layout : List.of("slots", "jump", "ring", "slots adopt=murmur2:4")) {
      var placement = Layout.parse(layout).placement(PARTITIONS);
      assertThat(send(stayput(topic, layout), KEYS, 1).getKey())
          .as(layout)
          .isEqualTo(KEYS.stream().map(placement::partition).toList());
    }
  }

  @Test
  void adoptedAndUncoveredTopicsAgreeWithAStockProducer() throws Exception {
    List<Integer> stock = send(TestCluster.clientConfig(), KEYS, 1).getKey();

    assertThat(send(stayput(topic, "slots adopt=murmur2:6"), KEYS, 1).getKey()).isEqualTo(stock);
    assertThat(send(stayput("another", "jump"), KEYS, 1).getKey()).isEqualTo(stock);
  }

  /** Old clients ask twice for each record that opens a batch, which large records all do. */
  @Test
  void nullKeysFillBatchesAndSpreadExactly() throws Exception {
    var config = stayput(topic, "slots");
    config.put("linger.ms", 60_000);
    for (var recordsPerTurnByValueBytes : Map.of(100, 294, 20_000, 2).entrySet()) {
      long share = 3L * recordsPerTurnByValueBytes.getValue();
      List<byte[]> nulls = Collections.nCopies((int) share * PARTITIONS, null);

      var sent = send(config, nulls, recordsPerTurnByValueBytes.getKey());

      assertThat(sent.getKey().stream().collect(groupingBy(each -> each, counting())).values())
          .hasSize(PARTITIONS)
          .containsOnly(share);
      // The sender may take a batch that is still filling, but only along with a full one.
      assertThat(sent.getValue()).isGreaterThan(16_384 / 3.0);
    }
  }

  /** The lease outlasts the resize's time limit, so the producer itself must answer the pause. */
  @Test
  void aFollowerGoesThroughALiveResize() throws Exception {
    String control = topic + ".control";
    var config = follower(control);
    CompletableFuture<Void> halfway = new CompletableFuture<>();
    CompletableFuture<Void> resized = new CompletableFuture<>();
    List<byte[]> keysTwice =
        new AbstractList<>() {
          @Override
          public byte[] get(int index) {
            if (index == KEYS.size()) {
              halfway.complete(null);
              resized.orTimeout(2, TimeUnit.MINUTES).join();
            }
            return KEYS.get(index % KEYS.size());
          }

          @Override
          public int size() {
            return 2 * KEYS.size();
          }
        };
    try (Engine engine = Engine.connect(TestCluster.clientConfig(), control, Progress.NONE)) {
      engine.recordLayout(topic, Layout.parse("jump"), List.of(), Hints.NONE, true);
      var sending = new FutureTask<>(() -> send(config, keysTwice, 1).getKey());
      new Thread(sending).start();
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInSameThread()
          .failFast(() -> sending.isDone() && sending.get() != null)
          .until(() -> halfway.isDone() && !engine.layout(topic).producers().isEmpty());

      engine.resize(
          ResizeRequest.of(List.of(topic), 9).withTimeout(Duration.ofMinutes(1)),
          plan -> assertThat(plan.live()).isTrue());
      resized.complete(null);

      assertThat(sending.get())
          .isEqualTo(
              Stream.of(PARTITIONS, 9)
                  .flatMap(
                      count -> KEYS.stream().map(Layout.parse("jump").placement(count)::partition))
                  .toList());
    }
  }

  @Test
  void aFollowerWithoutTheControlTopicsCodecSaysSo() throws Exception {
    String control = topic + ".control";
    TestCluster.createTopic(
        control, 1, Map.of("cleanup.policy", "compact", "compression.type", "zstd"));
    var config = follower(control);

    assertThatThrownBy(() -> send(config, KEYS, 1))
        .hasMessageContainingAll(control, "lacks the codec");
  }

  @Test
  void badLayoutFailsAtStartUp() {
    assertThatThrownBy(() -> send(stayput(topic, "jmup"), List.of(), 1))
        .rootCause()
        .hasMessageContainingAll("stayput.layout." + topic, "unknown algorithm", "Example");
  }

  private Map<String, Object> follower(String control) throws ClassNotFoundException {
    var config = TestCluster.clientConfig();
    config.putAll(WhileRunning.follower(control));
    config.put("partitioner.class", isolated.loadClass(StayputPartitioner.class.getName()));
    config.put(
        "interceptor.classes", List.of(isolated.loadClass(StayputInterceptor.class.getName())));
    config.put("stayput.lease.ms", 120_000);
    // Not yet the default in 2.8.
    config.put("acks", "all");
    return config;
  }

  private Map<String, Object> stayput(String covered, String layout) throws ClassNotFoundException {
    var config = TestCluster.clientConfig();
    config.put("partitioner.class", isolated.loadClass(StayputPartitioner.class.getName()));
    config.put("stayput.layout." + covered, layout);
    return config;
  }

  @SuppressWarnings("unchecked")
  private Map.Entry<List<Integer>, Double> send(
      Map<String, Object> config, List<byte[]> keys, int valueBytes) throws Exception {
    var sender =
        isolated
            .loadClass(IsolatedSender.class.getName())
            .getConstructors()[0]
            .newInstance(config, topic, keys, valueBytes);
    var task = new FutureTask<>((Callable<Map.Entry<List<Integer>, Double>>) sender);
    var thread = new Thread(task);
    thread.setContextClassLoader(hostileLoader());
    thread.start();
    return task.get(2, TimeUnit.MINUTES);
  }

  /** Finds only the client's own classes, without which no producer starts. */
  private ClassLoader hostileLoader() {
    return new ClassLoader(null) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!name.startsWith("org.apache.kafka.")) {
          throw new ClassNotFoundException(name);
        }
        return isolated.loadClass(name);
      }
    };
  }

  private static URL originOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
