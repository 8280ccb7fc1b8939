package io.stayput.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class BoundedLoadTest {
  private static final Layout SLOTS = Layout.parse("slots");

  @ParameterizedTest
  @ValueSource(strings = {"slots", "jump", "ring", "murmur2", "slots adopt=murmur2:3"})
  void meetsTheBoundAndThenHasNothingToDo(String text) {
    Random random = new Random(1);
    long moved = 0;
    long least = 0;
    for (int round = 0; round < 30; round++) {
      int count = 2 + random.nextInt(30);
      List<KeyLoad> traffic = traffic(40 * count, key -> (long) Math.exp(10 * random.nextDouble()));

      BoundedLoad result = BoundedLoad.compute(Layout.parse(text), count, traffic, 0.02);

      assertThat(result.isMet()).isTrue();
      assertThat(fullestOverMean(result.layout(), count, traffic)).isLessThanOrEqualTo(1.02);
      moved += result.movedKeys();
      least += fewestToShed(Layout.parse(text).placement(count), traffic, result);
      assertThat(BoundedLoad.compute(result.layout(), count, traffic, 0.02).layout())
          .isEqualTo(result.layout());
      Collections.shuffle(traffic, random);
      assertThat(BoundedLoad.compute(Layout.parse(text), count, traffic, 0.02).layout())
          .isEqualTo(result.layout());
    }
    System.out.printf("%s: moved %s keys, lower bound %s%n", text, moved, least);
    assertThat(moved).isBetween(least, least * 5 / 4);
  }

  /** A lower bound: each full partition sheds its heaviest keys, as if they fitted anywhere. */
  private static long fewestToShed(Placement before, List<KeyLoad> traffic, BoundedLoad result) {
    long[] loads = IntStream.range(0, before.partitions()).mapToLong(result::loadBefore).toArray();
    List<KeyLoad> heaviestFirst = new ArrayList<>(traffic);
    heaviestFirst.sort(Comparator.comparingLong(KeyLoad::load).reversed());
    long shed = 0;
    for (KeyLoad each : heaviestFirst) {
      int partition = before.partition(each.key());
      if (loads[partition] > result.capacity(partition)) {
        loads[partition] -= each.load();
        shed++;
      }
    }
    return shed;
  }

  @Test
  void movesTheLightestKeyThatIsEnough() {
    Layout before = Layout.parse("jump pin=a:0,b:0,c:0,d:0,e:1");
    List<KeyLoad> traffic =
        List.of(key("a", 30), key("b", 20), key("c", 8), key("d", 2), key("e", 40));

    assertThat(BoundedLoad.compute(before, 2, traffic, 0.1).layout())
        .hasToString("jump pin=a:0,b:0,c:1,d:0,e:1");
  }

  @Test
  void makesRoomForAKeyThatFitsNowhere() {
    Layout before = Layout.parse("jump pin=a:0,b:0,c:1,d:1,e:2,f:2");
    List<KeyLoad> traffic =
        List.of(key("a", 80), key("b", 80), key("c", 50), key("d", 20), key("e", 50), key("f", 20));

    assertThat(fullestOverMean(BoundedLoad.compute(before, 3, traffic, 0).layout(), 3, traffic))
        .isEqualTo(1);
  }

  @Test
  void movesSlotsWhenALongTailMustMakeRoom() {
    List<KeyLoad> traffic = traffic(50_000, key -> key == 0 ? 16_000 : 1);

    BoundedLoad bySlot = BoundedLoad.compute(SLOTS, 4, traffic, 0.05);
    BoundedLoad byKey =
        BoundedLoad.compute(Layout.parse("jump"), 4, traffic.subList(0, 49_000), 0.05);
    assertThat(byKey.isMet()).as("pins alone run out").isFalse();
    assertThat(byKey.hotKeys()).isEmpty();
    assertThat(bySlot.layout().toString()).contains("map=");

    traffic.set(0, new KeyLoad(traffic.get(0).key(), 10_000));
    assertThat(fullestOverMean(BoundedLoad.compute(SLOTS, 4, traffic, 0.05).layout(), 4, traffic))
        .isLessThanOrEqualTo(1.05);
  }

  @Test
  void namesHotKeysAndBoundsTheRest() {
    List<KeyLoad> traffic = traffic(200, key -> 10);
    traffic.addAll(List.of(key("hot", 600), key("hotter", 2_000), key("hot", 600)));

    BoundedLoad result =
        BoundedLoad.compute(Layout.parse("slots pin=hot:1,hotter:1"), 8, traffic, 0.05);

    assertThat(result.isMet()).isFalse();
    assertThat(result.hotKeys()).extracting(KeyLoad::keyText).containsExactly("hotter", "hot");
    long[] loads = IntStream.range(0, 8).mapToLong(result::loadAfter).sorted().toArray();
    assertThat(loads[7]).isBetween(2_000L, 2_100L);
    assertThat(loads[6]).isBetween(1_200L, 1_260L);
    assertThat(loads[5]).isLessThanOrEqualTo(result.capacity(0));
  }

  @Test
  void capacitiesFollowTheWeights() {
    List<KeyLoad> traffic = traffic(100, key -> 10);

    BoundedLoad result = BoundedLoad.compute(Layout.parse("ring weights=3,0,1,1"), 4, traffic, 0);

    assertThat(IntStream.range(0, 4).mapToLong(result::loadAfter))
        .containsExactly(600L, 0L, 200L, 200L);
  }

  @Test
  void refusesWhatItCannotBalance() {
    List<KeyLoad> traffic = List.of(key("a", 1));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> BoundedLoad.compute(Layout.parse("redis"), 4, traffic, 0.1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BoundedLoad.compute(SLOTS, 4, traffic, Double.NaN));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BoundedLoad.compute(SLOTS, 4, List.of(), 0.1));
  }

  private static KeyLoad key(String key, long load) {
    return new KeyLoad(key.getBytes(UTF_8), load);
  }

  private static List<KeyLoad> traffic(int keys, IntToLongFunction load) {
    return IntStream.range(0, keys)
        .mapToObj(i -> new KeyLoad(Keys.SEQUENTIAL.get(i), load.applyAsLong(i)))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static double fullestOverMean(Layout layout, int count, List<KeyLoad> traffic) {
    Placement placement = Layout.parse(layout.toString()).placement(count);
    long[] loads = new long[count];
    traffic.forEach(each -> loads[placement.partition(each.key())] += each.load());
    var all = Arrays.stream(loads).summaryStatistics();
    return all.getMax() / all.getAverage();
  }
}
