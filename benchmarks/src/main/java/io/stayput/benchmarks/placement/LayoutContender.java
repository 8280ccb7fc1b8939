package io.stayput.benchmarks.placement;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.stayput.benchmarks.placement.Contender.Peer;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.spy.memcached.DefaultHashAlgorithm;
import net.spy.memcached.KetamaNodeLocator;
import net.spy.memcached.MemcachedNode;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import redis.clients.jedis.util.JedisClusterCRC16;

/** The layouts that {@link Contender} lacks, each after its peer. */
public enum LayoutContender {
  KAFKA,
  MAGLEV,
  SLOTS,
  /** A thousand pins, none of which a key meets. */
  PINNED,
  WEIGHTED,
  SPYMEMCACHED,
  KETAMA,
  JEDIS,
  REDIS,
  /** Rendezvous as it is usually written: a hash of the key's hash and each partition. */
  HASH_EACH,
  RENDEZVOUS;

  private static final Hasher64 XXH3 = Hashing.xxh3_64();

  Partitioner partitioner(int partitions) {
    return switch (this) {
      case KAFKA -> Contender.KAFKA.partitioner(partitions);
      case SPYMEMCACHED -> new Spymemcached(partitions);
      case JEDIS -> (Peer) (key, count) -> (JedisClusterCRC16.getSlot(key) * count) >> 14;
      case HASH_EACH -> (Peer) LayoutContender::hashEach;
      case PINNED -> Contender.stayput(pinned());
      case WEIGHTED -> Contender.stayput("slots weights=0:0,1-5:2");
      case MAGLEV, SLOTS, KETAMA, REDIS, RENDEZVOUS -> Contender.stayput(name());
    };
  }

  static String pinned() {
    return IntStream.range(0, 1_000)
        .mapToObj(pin -> "hot-" + pin + ":" + pin % 12)
        .collect(Collectors.joining(",", "slots pin=", ""));
  }

  private static int hashEach(byte[] key, int count) {
    long hash = XXH3.hashBytesToLong(key);
    long highest = Long.MIN_VALUE;
    int owner = 0;
    for (int partition = 0; partition < count; partition++) {
      long score = XXH3.hashLongLongToLong(hash, partition);
      if (score > highest) {
        highest = score;
        owner = partition;
      }
    }
    return owner;
  }

  /** It is given the key as text, and spared turning its node into a number. Nothing connects. */
  private static final class Spymemcached implements Partitioner {
    private final List<MemcachedNode> nodes;
    private final KetamaNodeLocator locator;

    Spymemcached(int partitions) {
      nodes = IntStream.range(0, partitions).mapToObj(Spymemcached::node).toList();
      locator = new KetamaNodeLocator(nodes, DefaultHashAlgorithm.KETAMA_HASH);
    }

    private static MemcachedNode node(int partition) {
      var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 20_000 + partition);
      return (MemcachedNode)
          Proxy.newProxyInstance(
              MemcachedNode.class.getClassLoader(),
              new Class<?>[] {MemcachedNode.class},
              (self, method, arguments) ->
                  method.getName().equals("hashCode") ? partition : address);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public int partition(
        String topic, Object key, byte[] keyBytes, Object value, byte[] bytes, Cluster cluster) {
      return locator.getPrimary((String) key) == nodes.get(0) ? 0 : 1;
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }
}
