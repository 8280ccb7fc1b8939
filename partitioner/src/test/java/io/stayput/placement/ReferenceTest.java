package io.stayput.placement;

import static io.stayput.placement.Xxh3Placement.XXH3;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.random.PseudoRandomGeneratorProvider;
import com.google.common.hash.Hashing;
import java.util.Arrays;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each tuned algorithm against another implementation, or against its plain definition. */
final class ReferenceTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 12, 1000, Integer.MAX_VALUE})
  void murmur2EqualsKafkaAndCrc32EqualsGuava(int count) {
    Placement murmur2 = Layout.parse("murmur2").placement(count);
    Placement crc32 = Layout.parse("crc32").placement(count);
    for (byte[] key : Keys.EVERY_LENGTH) {
      assertThat(murmur2.partition(key)).isEqualTo(BuiltInPartitioner.partitionForKey(key, count));
      assertThat(crc32.partition(key))
          .isEqualTo(Hashing.crc32().hashBytes(key).padToLong() % count);
    }
  }

  /** The last key hashes to -2^31, whose magnitude does not fit an int. */
  @ParameterizedTest
  @CsvSource({"'', 0x811c9dc5", "a, 0xe40c292c", "foobar, 0xbf9cf968", "1468509572224, 0x80000000"})
  void fnv1aTakesTheMagnitudeOfTheSignedHash(String key, long hash) {
    assertThat(Layout.parse("fnv1a").placement(1000).partition(key.getBytes(UTF_8)))
        .isEqualTo(Math.abs((int) hash % 1000));
  }

  @Property(seed = "1", tries = 20_000)
  void jumpEqualsGuava(@ForAll long hash, @ForAll @IntRange(min = 1, max = 100_000) int count) {
    assertThat(new Jump(count).ownerOf(hash)).isEqualTo(Hashing.consistentHash(hash, count));
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "3, 1", "12, 256", "1000, 256"})
  void ringEqualsASortedMap(int count, int vnodes) {
    var nodes = new TreeMap<Long, Integer>();
    for (int partition = 0; partition < count; partition++) {
      for (int vnode = 0; vnode < vnodes; vnode++) {
        nodes.putIfAbsent(XXH3.hashLongToLong((long) partition << 32 | vnode) >>> 32, partition);
      }
    }
    var ring = new Ring(count, vnodes, Weights.EQUAL);
    nodes.forEach((position, owner) -> assertThat(ring.ownerOf(position << 32)).isEqualTo(owner));
    for (long hash : new Random(1).longs(20_000).toArray()) {
      var node = nodes.ceilingEntry(hash >>> 32);
      assertThat(ring.ownerOf(hash))
          .isEqualTo((node != null ? node : nodes.firstEntry()).getValue());
    }
    assertThat(ring.ownerOf(-1L)).isEqualTo(nodes.firstEntry().getValue());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 12, 1000, Algorithm.MAX_PARTITIONS})
  void slotsEqualTheirDefinitionAndSharesDifferByOneAtMost(int count) {
    var slots = new Slots(count, Options.NONE);
    int[] shares = new int[count];
    for (long slot = 0; slot < 65_536; slot++) {
      shares[slots.ownerOf(slot << 48)]++;
    }
    var range = Arrays.stream(shares).summaryStatistics();
    assertThat(range.getMax() - range.getMin()).isLessThanOrEqualTo(1);

    for (int slot = 0; slot < 65_536; slot += 257) {
      int position = slot;
      for (int n = 1; n < count; n++) {
        int kept = 65_536 - 65_536 / (n + 1);
        position = position < kept ? position + position / n : (position - kept) * (n + 1) + n;
      }
      assertThat(slots.ownerOf((long) slot << 48)).isEqualTo(position % count);
    }
  }

  @Test
  void rendezvousEqualsItsDefinition() {
    Weights weights = Weights.parse("1,0,2.5,1,0.1,2.5,1");
    var rendezvous = new Rendezvous(7, weights);
    for (long hash : new Random(1).longs(20_000).toArray()) {
      var splitMix = PseudoRandomGeneratorProvider.splitMix64_V1().create(hash);
      double[] scores = new double[7];
      Arrays.setAll(
          scores, it -> weights.of(it) / -Math.log(((splitMix.nextLong() >>> 15) + 0.5) / 0x1p49));
      assertThat(scores[rendezvous.ownerOf(hash)])
          .isEqualTo(Arrays.stream(scores).max().orElseThrow());
    }
  }

  @Test
  void ownAlgorithmsHashWithUnseededXxh3() {
    assertThat(Layout.parse("jump").placement(100_000).partition(new byte[0]))
        .isEqualTo(Hashing.consistentHash(0x2d06800538d394c2L, 100_000));
  }
}
