package io.stayput.placement;

import static io.stayput.placement.Keys.EVERY_LENGTH;
import static io.stayput.placement.Keys.SEQUENTIAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ExplicitMapsTest {
  @ParameterizedTest
  @ValueSource(strings = {"slots", "jump", "maglev", "murmur2", "ring adopt=crc32:8"})
  void pinnedKeysGoToTheirPartitionsAndNoOtherMoves(String text) {
    SortedMap<byte[], Integer> pins = Pins.byKey();
    IntStream.range(0, 2_000).forEach(i -> pins.put(SEQUENTIAL.get(7 * i), i % 12));
    IntStream.range(0, 60).forEach(i -> pins.put(EVERY_LENGTH.get(i), i % 12));
    Placement plain = Layout.parse(text).placement(12);
    Placement pinned = Layout.parse(text + " pin=" + new Pins(pins)).placement(12);

    for (var keys : List.of(SEQUENTIAL, EVERY_LENGTH)) {
      assertThat(Keys.placed(keys, pinned))
          .isEqualTo(
              keys.stream()
                  .mapToInt(key -> pins.getOrDefault(key, plain.partition(key)))
                  .toArray());
    }
  }

  @Test
  void mappedSlotsGoToTheirPartitionsAndNoOtherMoves() {
    Placement plain = Layout.parse("slots").placement(12);
    Placement mapped = Layout.parse("slots map=0-999:11,1001-30000:2").placement(12);

    for (byte[] key : SEQUENTIAL) {
      long slot = Xxh3Placement.XXH3.hashBytesToLong(key) >>> 48;
      int expected = slot < 1000 ? 11 : slot > 1000 && slot <= 30_000 ? 2 : plain.partition(key);
      assertThat(mapped.partition(key)).isEqualTo(expected);
    }
  }

  @Test
  void aPartitionOfWeightZeroGetsOnlyItsPins() {
    Placement placement = Layout.parse("slots weights=3:0 pin=big%20corp:3").placement(4);

    assertThat(placement.partition("big corp".getBytes(UTF_8))).isEqualTo(3);
    assertThat(Keys.placed(SEQUENTIAL, placement)).containsOnly(0, 1, 2);
  }

  @Test
  void underKeyAPinMatchesTheFieldsThatCount() {
    var placement = (FieldPlacement) Layout.parse("jump key=tenant pin=acme:999").placement(1_000);

    assertThat(placement.partitionOfFields("acme".getBytes(UTF_8))).isEqualTo(999);
  }

  @Test
  void shrinkingPastAPinGivesTheLayoutWithoutIt() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Layout.parse("slots map=5:1,6:9 pin=a:2,b:8").withPartitions(8))
        .withMessageEndingWith("--to-layout 'slots map=5:1 pin=a:2'");
  }

  @Test
  void refusesTooManyPinsAndTooLongATextBriefly() {
    String pins =
        IntStream.range(0, 4_097).mapToObj(i -> i + ":0").collect(Collectors.joining(","));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Layout.parse("slots pin=" + pins))
        .withMessageContaining("limit is 4096")
        .satisfies(refusal -> assertThat(refusal.getMessage()).hasSizeLessThan(500));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Layout.parse("slots pin=" + "!".repeat(22_000) + ":0"))
        .withMessageContaining("longer than 65536");
  }
}
