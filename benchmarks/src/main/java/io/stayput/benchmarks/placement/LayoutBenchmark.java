package io.stayput.benchmarks.placement;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** As {@link PartitionBenchmark}, for the other layouts. Keys are text, as memcached's must be. */
@SuppressWarnings("NullAway.Init") // JMH fills the parameters and calls setUp.
public class LayoutBenchmark extends OneCall {
  private static final String TOPIC = PartitionBenchmark.TOPIC_PREFIX + 0;

  /** Bytes per key; mixed is 5 to 40. */
  @Param({"36", "mixed"})
  public String keys;

  @Param({"12", "1000"})
  public int partitions;

  @Param public LayoutContender who;

  private byte[][] keyBytes;
  private final String[] keyTexts = new String[KEYS];
  private Partitioner partitioner;
  private Cluster cluster;
  private int next;

  @Setup
  public void setUp() {
    keyBytes = randomKeys(keys);
    for (int i = 0; i < KEYS; i++) {
      keyTexts[i] = new String(keyBytes[i], US_ASCII);
    }
    cluster = PartitionBenchmark.cluster(1, partitions);
    partitioner = who.partitioner(partitions);
  }

  @Benchmark
  public int partition() {
    int index = next++ & (KEYS - 1);
    byte[] key = keyBytes[index];
    return partitioner.partition(TOPIC, keyTexts[index], key, key, key, cluster);
  }
}
