package io.stayput;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class StayputPartitionerTest {
  private static final List<String> TOPIC = List.of("t");
  private static final byte[] VALUE = new byte[1000];

  private final StayputPartitioner partitioner = new StayputPartitioner();

  @Test
  void followsEachCallsMetadataAcrossManyTopicsAndThreads() {
    partitioner.configure(Map.of("stayput.layout", "jump"));
    List<String> topics =
        IntStream.range(0, 300).mapToObj(i -> "t" + i).collect(Collectors.toList());
    List<Cluster> clusters = List.of(cluster(topics, 4, Set.of()), cluster(topics, 7, Set.of()));
    List<Placement> expected =
        List.of(Layout.parse("jump").placement(4), Layout.parse("jump").placement(7));

    IntStream.range(0, 20_000)
        .parallel()
        .forEach(
            i -> {
              int version = i / 1000 % 2;
              byte[] key = ("k" + i).getBytes(UTF_8);
              assertThat(partition(topics.get(i % 300), key, clusters.get(version)))
                  .isEqualTo(expected.get(version).partition(key));
            });
  }

  @Test
  void keyedRecordsIgnoreLeadersAndEmptyKeysAreHashed() {
    partitioner.configure(Map.of("stayput.layout.t", "slots"));
    int owner = Layout.parse("slots").placement(12).partition(new byte[0]);

    assertThat(partition("t", new byte[0], cluster(TOPIC, 12, Set.of(owner)))).isEqualTo(owner);
  }

  @Test
  void nullKeysUseOnlyPartitionsInUseThatHaveALeader() {
    partitioner.configure(Map.of("stayput.layout.t", "slots partitions=4"));

    assertThat(keylessPartitions(Set.of())).containsOnly(0, 1, 2, 3);
    assertThat(keylessPartitions(Set.of(0, 2))).containsOnly(1, 3);
    assertThat(keylessPartitions(Set.of(1, 3))).containsOnly(0, 2);
    assertThat(keylessPartitions(Set.of(0, 1, 2, 3))).containsOnly(0, 1, 2, 3);
  }

  @Test
  void nullKeysAvoidPartitionsOfWeightZeroEvenIfNoOtherHasALeader() {
    partitioner.configure(Map.of("stayput.layout.t", "ring weights=0:0,3-4:0"));

    assertThat(keylessPartitions(Set.of())).containsOnly(1, 2, 5);
    assertThat(keylessPartitions(Set.of(1, 2, 5))).containsOnly(1, 2, 5);
  }

  @Test
  void layoutAheadOfTheTopicIsAnErrorUntilItGrows() {
    partitioner.configure(Map.of("stayput.layout.t", "jump partitions=8"));

    assertThatThrownBy(() -> partition("t", VALUE, cluster(TOPIC, 6, Set.of())))
        .isInstanceOf(KafkaException.class)
        .hasMessageContainingAll("topic t", "needs 8 partitions");
    assertThat(partition("t", VALUE, cluster(TOPIC, 8, Set.of()))).isBetween(0, 7);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "slots",
        "jump",
        "ring",
        "slots adopt=murmur2:8",
        "fnv1a",
        "rendezvous weights=2",
        "maglev",
        "ketama",
        "redis",
        "slots weights=2 pin=a:1"
      })
  void allocatesNothingPerRecord(String layout) {
    partitioner.configure(Map.of("stayput.layout.t", layout));
    Cluster cluster = cluster(TOPIC, 12, Set.of());
    byte[] key = new byte[36];
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    @SuppressWarnings("deprecation") // threadId() needs Java 19.
    long thread = Thread.currentThread().getId();
    int records = 200_000;

    long allocated = 0;
    for (int pass = 0; pass < 2; pass++) {
      long before = threads.getThreadAllocatedBytes(thread);
      for (int i = 0; i < records; i++) {
        partition("t", i % 2 == 0 ? key : null, cluster);
      }
      allocated = threads.getThreadAllocatedBytes(thread) - before;
    }
    assertThat(allocated).isLessThan(records);
  }

  private int[] keylessPartitions(Set<Integer> leaderless) {
    Cluster cluster = cluster(TOPIC, 6, leaderless);
    return IntStream.range(0, 500).map(i -> partition("t", null, cluster)).toArray();
  }

  private int partition(String topic, byte[] key, Cluster cluster) {
    return partitioner.partition(topic, key, key, VALUE, VALUE, cluster);
  }

  private static Cluster cluster(List<String> topics, int count, Set<Integer> leaderless) {
    Node[] nodes = {new Node(0, "127.0.0.1", 9092)};
    List<PartitionInfo> partitions = new ArrayList<>();
    for (String topic : topics) {
      for (int i = 0; i < count; i++) {
        partitions.add(
            new PartitionInfo(topic, i, leaderless.contains(i) ? null : nodes[0], nodes, nodes));
      }
    }
    return new Cluster("test", List.of(nodes), partitions, Set.of(), Set.of());
  }
}
