package io.stayput.benchmarks.placement;

import com.dynatrace.hash4j.consistent.ConsistentBucketHasher;
import com.dynatrace.hash4j.consistent.ConsistentHashing;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.dynatrace.hash4j.random.PseudoRandomGeneratorProvider;
import com.google.common.hash.HashFunction;
import io.stayput.StayputPartitioner;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.Cluster;

/** Stayput's layouts and their peers, each behind Kafka's {@link Partitioner} interface. */
public enum Contender {
  KAFKA,
  SLOTS,
  /** Adopted at two thirds of the count and grown since, the slower of adoption's two cases. */
  ADOPTED,
  JUMP_BACK,
  JUMP,
  GUAVA,
  RING,
  TREE_MAP;

  private static final Hasher64 XXH3 = Hashing.xxh3_64();
  private static final HashFunction MURMUR3 = com.google.common.hash.Hashing.murmur3_128();
  private static final int VNODES = 256;

  Partitioner partitioner(int partitions) {
    return switch (this) {
      case SLOTS -> stayput("slots");
      case ADOPTED -> stayput("slots adopt=murmur2:" + partitions * 2 / 3);
      case JUMP -> stayput("jump");
      case RING -> stayput("ring vnodes=" + VNODES);
      case KAFKA -> (Peer) BuiltInPartitioner::partitionForKey;
      case JUMP_BACK -> jumpBack();
      case GUAVA ->
          (Peer)
              (key, count) ->
                  com.google.common.hash.Hashing.consistentHash(MURMUR3.hashBytes(key), count);
      case TREE_MAP -> treeMapRing(partitions);
    };
  }

  static Partitioner stayput(String layout) {
    var partitioner = new StayputPartitioner();
    partitioner.configure(
        Map.of("stayput.layout." + PartitionBenchmark.TOPIC_PREFIX + "*", layout));
    return partitioner;
  }

  private static Peer jumpBack() {
    ConsistentBucketHasher hasher =
        ConsistentHashing.jumpBackHash(PseudoRandomGeneratorProvider.splitMix64_V1());
    return (key, count) -> hasher.getBucket(XXH3.hashBytesToLong(key), count);
  }

  private static Peer treeMapRing(int partitions) {
    var ring = new TreeMap<Long, Integer>();
    for (int node = 0; node < partitions * VNODES; node++) {
      ring.put(XXH3.hashLongToLong(node), node / VNODES);
    }
    return (key, count) -> {
      var node = ring.ceilingEntry(XXH3.hashBytesToLong(key));
      return (node != null ? node : ring.firstEntry()).getValue();
    };
  }

  /** Looks the count up for each record, as KafkaProducer does for its default. */
  interface Peer extends Partitioner {
    int place(byte[] key, int count);

    @Override
    default int partition(
        String topic,
        Object key,
        byte[] keyBytes,
        Object value,
        byte[] valueBytes,
        Cluster cluster) {
      return place(keyBytes, cluster.partitionsForTopic(topic).size());
    }

    @Override
    default void configure(Map<String, ?> settings) {}

    @Override
    default void close() {}
  }
}
