package io.stayput.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class LayoutTest {
  @ParameterizedTest
  @CsvSource({
    "'  JUMP\t', jump",
    "ring vnodes=256, ring",
    "'jump partitions=2 KEY=Tenant,order.id', 'jump key=Tenant,order.id partitions=2'",
    "murmur2 key=Skip:Confluent, murmur2 key=skip:confluent",
    "ring partitions=08  Adopt=CRC32:12 vnodes=16, ring vnodes=16 adopt=crc32:12 partitions=8"
  })
  void textFormIsCanonicalAndParsesBack(String typed, String canonical) {
    Layout layout = Layout.parse(typed);

    assertThat(layout).hasToString(canonical).isNotEqualTo(Layout.parse("slots"));
    assertThat(Layout.parse(canonical)).isEqualTo(layout).hasSameHashCodeAs(layout);
  }

  @ParameterizedTest
  @CsvSource({
    "'', it is empty",
    "jmup, unknown algorithm",
    "slots adopt = murmur2:12, not option=value",
    "slots adopt=murmur2, FORMULA:COUNT",
    "slots adopt=jump:12, cannot adopt",
    "slots adopt=murmur2:0, adopted count must be",
    "murmur2 adopt=crc32:12, cannot adopt a topic",
    "slots weights=1, unknown option",
    "slots partitions=2 partitions=3, given twice",
    "slots partitions=99999999999999999999, whole number",
    "slots partitions=16385, at most 16384",
    "ring vnodes=4096 adopt=murmur2:1025, at most 1024",
    "ring vnodes=4097, from 1 to 4096",
    "slots key=, field names",
    "'slots key=a,,b', field names",
    "slots key=skip:avro, skip:confluent",
    "'slots key=a,a', twice",
    "slots key=id adopt=murmur2:12, --to-layout",
    "jump vnodes=8, only ring"
  })
  void refusalGivesCauseAndExample(String text, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Layout.parse(text))
        .withMessageContainingAll("'" + text + "'", cause, "Example: ");
  }

  @ParameterizedTest
  @CsvSource({
    "jump, 0, at least 1",
    "jump partitions=8, 7, needs 8 partitions",
    "slots, 16385, at most 16384",
    "ring, 2000000000, at most 16384"
  })
  void refusesCountsItCannotPlace(String layout, int count, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Layout.parse(layout).placement(count))
        .withMessageContaining(cause);
  }

  @Test
  void copiesChangeOneOption() {
    Layout layout =
        Layout.parse("ring vnodes=9").withPartitions(8).adopting(Layout.parse("crc32"), 12);

    assertThat(layout).hasToString("ring vnodes=9 adopt=crc32:12 partitions=8");
    assertThat(layout.partitions()).hasValue(8);
    assertThat(layout.withoutPartitions()).hasToString("ring vnodes=9 adopt=crc32:12");
    assertThatIllegalArgumentException().isThrownBy(() -> layout.withPartitions(0));
    assertThatIllegalArgumentException().isThrownBy(() -> layout.adopting(layout, 8));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> layout.adopting(Layout.parse("crc32 key=id"), 12));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> layout.adopting(Layout.parse("crc32 partitions=4"), 12));
  }
}
