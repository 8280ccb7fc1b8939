package io.stayput.benchmarks.placement;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.SplittableRandom;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** As {@link PartitionBenchmark}, for the other layouts. Keys are text, as memcached's must be. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@Warmup(iterations = 4, time = 100, timeUnit = MILLISECONDS)
@Measurement(iterations = 5, time = 80, timeUnit = MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx512m")
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH fills the parameters and calls setUp.
public class LayoutBenchmark {
  private static final int KEYS = 1 << 16;
  private static final String TOPIC = PartitionBenchmark.TOPIC_PREFIX + 0;

  /** Bytes per key; mixed is 5 to 40. */
  @Param({"36", "mixed"})
  public String keys;

  @Param({"12", "1000"})
  public int partitions;

  @Param public LayoutContender who;

  private final byte[][] keyBytes = new byte[KEYS][];
  private final String[] keyTexts = new String[KEYS];
  private Partitioner partitioner;
  private Cluster cluster;
  private int next;

  @Setup
  public void setUp() {
    var random = new SplittableRandom(1);
    for (int i = 0; i < KEYS; i++) {
      keyBytes[i] = new byte[keys.equals("mixed") ? random.nextInt(5, 41) : Integer.parseInt(keys)];
      for (int at = 0; at < keyBytes[i].length; at++) {
        keyBytes[i][at] = (byte) random.nextInt('a', 'z' + 1);
      }
    }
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
