package io.stayput.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import net.spy.memcached.DefaultHashAlgorithm;
import net.spy.memcached.KetamaNodeKeyFormatter.Format;
import net.spy.memcached.KetamaNodeLocator;
import net.spy.memcached.MemcachedNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The layouts that agree with memcached and Redis. Addresses are labels: nothing is contacted. */
final class ShardsTest {
  static {
    // It asserts that every server has 160 positions, which weights and collisions both break.
    ShardsTest.class.getClassLoader().setPackageAssertionStatus("net.spy", false);
  }

  /** At 1,000 servers, some share a position. At 25, equal weights round down. */
  @ParameterizedTest
  @CsvSource({"1, 0", "12, 0", "1000, 0", "25, 1", "3, 5", "40, 900"})
  void ketamaEqualsSpymemcached(int count, int weightRange) throws Exception {
    List<MemcachedNode> nodes = new ArrayList<>();
    var partitions = new IdentityHashMap<MemcachedNode, Integer>();
    Map<InetSocketAddress, Integer> weights = new HashMap<>();
    StringJoiner servers = new StringJoiner(",");
    for (int i = 0; i < count; i++) {
      var address =
          new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 20_000 + i);
      nodes.add(node(address));
      partitions.put(nodes.get(i), i);
      if (weightRange > 0) {
        weights.put(address, 1 + i * i * 37 % weightRange);
      }
      servers.add(
          "127.0.0.1:" + address.getPort() + (weightRange > 0 ? "=" + weights.get(address) : ""));
    }
    var spy =
        new KetamaNodeLocator(
            nodes, DefaultHashAlgorithm.KETAMA_HASH, Format.SPYMEMCACHED, weights);
    Layout layout = Layout.parse("ketama servers=" + servers);

    assertThat(layout.isConsistent()).isEqualTo(weightRange == 0);
    assertThat(Keys.placed(Keys.SEQUENTIAL, layout.placement(count)))
        .isEqualTo(
            Keys.SEQUENTIAL.stream()
                .mapToInt(key -> partitions.get(spy.getPrimary(new String(key, UTF_8))))
                .toArray());
  }

  private static MemcachedNode node(InetSocketAddress address) {
    return (MemcachedNode)
        Proxy.newProxyInstance(
            ShardsTest.class.getClassLoader(),
            new Class<?>[] {MemcachedNode.class},
            (self, method, arguments) -> {
              switch (method.getName()) {
                case "hashCode":
                  return address.hashCode();
                case "toString":
                  return address.toString();
                default:
                  return address;
              }
            });
  }

  @ParameterizedTest
  @CsvSource({
    "a{b}c, b",
    "{b}{c}, b",
    "}{b}, b",
    "{{b}}, {b",
    "a{}{b}, a{}{b}",
    "a{b, a{b",
    "a{, a{"
  })
  void redisHashesTheFirstTagThatIsNotEmpty(String key, String hashed) {
    assertThat(Redis.slot(key.getBytes(UTF_8), 0, key.length()))
        .isEqualTo(xmodem(hashed.getBytes(UTF_8)) % 16_384);
  }

  @Test
  void redisHashesWithXmodem() {
    assertThat(xmodem("123456789".getBytes(UTF_8))).isEqualTo(0x31c3);
    assertThat(Keys.EVERY_LENGTH)
        .filteredOn(key -> !new String(key, UTF_8).contains("{"))
        .hasSizeGreaterThan(1_000)
        .allMatch(key -> Redis.slot(key, 0, key.length) == xmodem(key) % 16_384);
  }

  @Test
  void redisSplitsLikeANewClusterUnlessItHasAMap() {
    Placement mapped = Layout.parse("redis map=0-5460:0,5461-10922:1,10923-16383:2").placement(5);

    assertThat(mapped.partitions()).isEqualTo(3);
    assertThat(Keys.placed(Keys.SEQUENTIAL, mapped))
        .isEqualTo(Keys.placed(Keys.SEQUENTIAL, Layout.parse("redis").placement(3)));
    assertThat(Keys.placed(Keys.SEQUENTIAL, Layout.parse("redis map=0-16383:1").placement(2)))
        .containsOnly(1);
  }

  private static int xmodem(byte[] bytes) {
    int sum = 0;
    for (byte next : bytes) {
      sum ^= (next & 0xff) << 8;
      for (int bit = 0; bit < 8; bit++) {
        sum = sum >= 0x8000 ? (sum << 1) ^ 0x11021 : sum << 1;
      }
    }
    return sum;
  }
}
