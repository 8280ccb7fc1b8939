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
    "'ring weights=1,1.0', ring",
    "'ring weights=1,2,2.00,0', 'ring weights=1-2:2,3:0'",
    "'slots pin=b:1,a%3ab=c:2 map=5-9:1,0-4:1', 'slots map=0-9:1 pin=a:b%3Dc:2,b:1'",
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
    "slots weight=1, unknown option",
    "jump weights=1, 'only slots, ring, rendezvous'",
    "slots adopt=murmur2:4 weights=2, cannot go with weights",
    "slots adopt=murmur2:4 map=0:1, cannot go with map",
    "maglev adopt=murmur2:4, cannot adopt a topic",
    "ketama adopt=murmur2:4, cannot adopt a topic",
    "ring weights=-1, a weight must be",
    "ring weights=0:0.0001, at most 3 decimals",
    "ring weights=0:1001, from 0 to 1000",
    "'ring weights=0-4:2,3:1', partition 3 is given twice",
    "ring weights=4-2:2, last partition",
    "slots map=65536:0, from 0 to 65535",
    "slots history=0, count in history",
    "redis map=0-16382:0, lacks 16383",
    "redis pin=a:0, cannot take pin",
    "slots pin=a, KEY:PARTITION",
    "'slots pin=a:0,%61:1', pinned twice",
    "slots pin=5%:0, two hex digits",
    "slots pin=Zürich:0, Z%C3%BCrich",
    "'ketama servers=a,a', given twice",
    "'ketama servers=a=1,b', every server a weight",
    "slots partitions=2 partitions=3, given twice",
    "slots partitions=99999999999999999999, whole number",
    "slots pin=a:16384, at most 16384",
    "redis map=0-16383:1024, at most 1024",
    "slots partitions=16385, at most 16384",
    "ring vnodes=4096 adopt=murmur2:1025, at most 1024",
    "ring vnodes=4097, from 1 to 4096",
    "slots key=, field names",
    "'slots key=a,,b', field names",
    "slots key=skip:avro, skip:confluent",
    "'slots key=a,a', twice",
    "slots key=id adopt=murmur2:12, --to-layout",
    "jump vnodes=8, only ring",
    "redis partitions=1025, at most 1024"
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
    "slots pin=a:8, 8, partition 8",
    "ring weights=0-3:0, 4, weight 0",
    "ring vnodes=4096 weights=0-1:1000, 2, virtual nodes",
    "'ketama servers=a,b partitions=2', 1, needs 2 partitions",
    "'redis map=0:0,1-16383:2', 2, new slot ranges",
    "ring, 2000000000, at most 16384"
  })
  void refusesCountsItCannotPlace(String layout, int count, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Layout.parse(layout).placement(count))
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"'ketama servers=a,b', servers=", "'redis map=0:0,1-16383:1', map="})
  void shardsLeaveAddedPartitionsUnusedAndRefuseToBeResizedOntoThem(String text, String option) {
    assertThat(Layout.parse(text).placement(3).partitions()).isEqualTo(2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Layout.parse(text).withPartitions(3))
        .withMessageContainingAll("--to-layout", option);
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
