package io.stayput.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Bytes;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class UnframedTest {
  private static final BaseEncoding HEX = BaseEncoding.base16().lowerCase();

  @ParameterizedTest
  @CsvSource({
    "skip:confluent, 0000000001",
    "skip:confluent, 00ffffffff",
    "skip:confluent-protobuf, 000000002a00",
    "skip:confluent-protobuf, 000000002b0204",
    "skip:confluent-protobuf, 000000002c06028c0100"
  })
  void onlyThePayloadCounts(String part, String framing) {
    Placement unframed = Layout.parse("jump key=" + part).placement(1_000_000);
    Placement plain = Layout.parse("jump").placement(1_000_000);
    Random random = new Random(1);
    for (int length = 0; length < 200; length++) {
      byte[] payload = new byte[length];
      random.nextBytes(payload);
      byte[] key = Bytes.concat(HEX.decode(framing), payload);
      byte[] inside = Bytes.concat(new byte[] {9}, key, new byte[] {9});

      assertThat(unframed.partition(key)).isEqualTo(plain.partition(payload));
      assertThat(unframed.partition(inside, 1, key.length)).isEqualTo(plain.partition(payload));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "skip:confluent, ''",
    "skip:confluent, 00000000",
    "skip:confluent, 010000000161",
    "skip:confluent-protobuf, 0000000001",
    "skip:confluent-protobuf, 000000000101",
    "skip:confluent-protobuf, 00000000010402",
    "skip:confluent-protobuf, 0000000001028c"
  })
  void aKeyWithoutTheFramingIsNeverHashed(String part, String key) {
    assertThatExceptionOfType(UnreadableKeyException.class)
        .isThrownBy(() -> Layout.parse("slots key=" + part).placement(4).partition(HEX.decode(key)))
        .withMessageContaining(part);
  }
}
