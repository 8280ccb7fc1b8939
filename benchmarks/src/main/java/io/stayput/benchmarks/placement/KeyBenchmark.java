package io.stayput.benchmarks.placement;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.stayput.StayputPartitioner;
import io.stayput.keys.KeyReader;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.utils.Utils;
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

/** The time to place one record under each {@link KeyMode}, and under its peer. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@Warmup(iterations = 6, time = 100, timeUnit = MILLISECONDS)
@Measurement(iterations = 5, time = 80, timeUnit = MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx512m")
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH fills the parameters and calls setUp.
public class KeyBenchmark {
  private static final String TOPIC = PartitionBenchmark.TOPIC_PREFIX + 0;
  private static final int KEYS = 1 << 16;

  @Param public KeyMode mode;

  private final Object[] keys = new Object[KEYS];
  private final byte[][] bytes = new byte[KEYS][];
  private final StayputPartitioner partitioner = new StayputPartitioner();
  private final Cluster cluster = PartitionBenchmark.cluster(1, 100);
  private int next;

  @Setup
  public void setUp() {
    var random = new SplittableRandom(1);
    for (int i = 0; i < KEYS; i++) {
      String tenant = "tenant-" + random.nextInt(1 << random.nextInt(1, 24));
      int id = random.nextInt(10_000_000);
      bytes[i] = KeyMode.bytes(tenant, id);
      keys[i] = mode.key(tenant, id);
    }
    partitioner.configure(
        Map.of(
            "stayput.layout",
            "slots key=" + mode.option,
            KeyReader.DESERIALIZER,
            KeyMode.Avro.class));
  }

  @Benchmark
  public int stayput() {
    int index = next++ & (KEYS - 1);
    return partitioner.partition(TOPIC, keys[index], bytes[index], null, null, cluster);
  }

  @Benchmark
  public int peer() {
    int index = next++ & (KEYS - 1);
    return Utils.toPositive(mode.peersHash(keys[index], bytes[index]))
        % cluster.partitionsForTopic(TOPIC).size();
  }
}
