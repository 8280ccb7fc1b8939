package io.stayput.benchmarks.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The time of one {@link Partitioner#partition} call for a keyed record. */
@SuppressWarnings("NullAway.Init") // JMH fills the parameters and calls setUp.
public class PartitionBenchmark extends OneCall {
  static final String TOPIC_PREFIX = "events-";

  private static final int TURNS = 8;

  // JMH orders runs by parameter name, so the last name varies fastest and peers run back to back.

  /** Bytes per key; mixed is 5 to 40. */
  @Param({"8", "36", "100", "mixed"})
  public String keys;

  /** Topics written in turn, times partitions in each. */
  @Param({"1x12", "1x100", "1x1000", "8x100"})
  public String topics;

  @Param public Contender who;

  private byte[][] keyPool;
  private final String[] topicOfTurn = new String[TURNS];
  private Partitioner partitioner;
  private Cluster cluster;
  private int next;

  @Setup
  public void setUp() {
    keyPool = randomKeys(keys);
    String[] shape = topics.split("x", 2);
    int topicCount = Integer.parseInt(shape[0]);
    int partitions = Integer.parseInt(shape[1]);
    for (int turn = 0; turn < TURNS; turn++) {
      topicOfTurn[turn] = (TOPIC_PREFIX + turn % topicCount).intern();
    }
    cluster = cluster(topicCount, partitions);
    partitioner = who.partitioner(partitions);
  }

  /** As in a producer, the metadata's topic names are equal to the records', but other objects. */
  static Cluster cluster(int topicCount, int partitions) {
    Node[] brokers = {new Node(0, "127.0.0.1", 9092)};
    List<PartitionInfo> all = new ArrayList<>();
    for (int topic = 0; topic < topicCount; topic++) {
      String name = TOPIC_PREFIX + topic;
      for (int partition = 0; partition < partitions; partition++) {
        all.add(new PartitionInfo(name, partition, brokers[0], brokers, brokers));
      }
    }
    return new Cluster("benchmark", List.of(brokers), all, Set.of(), Set.of());
  }

  @Benchmark
  public int partition() {
    int index = next++;
    byte[] key = keyPool[index & (KEYS - 1)];
    return partitioner.partition(topicOfTurn[index & (TURNS - 1)], key, key, key, key, cluster);
  }
}
