package io.stayput.benchmarks.commands;

import io.stayput.StayputPartitioner;
import io.stayput.streams.StreamPartitioners;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.internals.DefaultStreamPartitioner;

/** {@link StreamPartitioners#byKey} and Kafka Streams' own partitioner, in turns. */
final class StreamPartitionerComparison {
  private static final int ROUNDS = 41;

  private StreamPartitionerComparison() {}

  static void print(int partitions) {
    Random random = new Random(partitions);
    List<String> keys = Stream.generate(() -> Inputs.key(random)).limit(65_536).toList();
    Map<String, Object> config =
        new HashMap<>(Map.of("partitioner.class", StayputPartitioner.class));
    config.put("stayput.layout.shop-*", "slots");
    StreamPartitioner<String, String> ours = StreamPartitioners.of(config).byKey(Serdes.String());
    StreamPartitioner<String, String> kafkas =
        new DefaultStreamPartitioner<>(new StringSerializer());
    double ourBest = Double.MAX_VALUE;
    double kafkasBest = Double.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      ourBest = Math.min(ourBest, nanosPerCall(ours, keys, partitions));
      kafkasBest = Math.min(kafkasBest, nanosPerCall(kafkas, keys, partitions));
    }
    System.out.printf(
        Locale.ROOT,
        "StreamPartitioners.byKey, %,d partitions: %.0f ns, %.2f times Kafka's own%n",
        partitions,
        ourBest,
        ourBest / kafkasBest);
  }

  private static double nanosPerCall(
      StreamPartitioner<String, String> partitioner, List<String> keys, int partitions) {
    Headers headers = new RecordHeaders();
    BitSet used = new BitSet();
    long start = System.nanoTime();
    for (String key : keys) {
      used.set(
          partitioner
              .partitions("shop-by-customer-repartition", key, "", headers, partitions)
              .orElseThrow()
              .iterator()
              .next());
    }
    double nanos = (double) (System.nanoTime() - start) / keys.size();
    if (used.cardinality() != partitions) {
      throw new IllegalStateException("Only " + used.cardinality() + " partitions got a key.");
    }
    return nanos;
  }
}
