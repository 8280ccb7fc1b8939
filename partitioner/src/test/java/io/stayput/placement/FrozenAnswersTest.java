package io.stayput.placement;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Topics hold data placed by these answers. If one fails, fix the code, never the checksum. */
final class FrozenAnswersTest {
  @ParameterizedTest
  @CsvSource({
    "slots, 614d8df185027458",
    "jump, cba5e591c3f35545",
    "ring, d7ea6fd7e315a00f",
    "ring vnodes=16, a5d906c575c6857c",
    "murmur2, 5b31cabc2803b7c8",
    "crc32, d45aa548717ac14c",
    "fnv1a, f7f28e8669fcc05d",
    "slots adopt=murmur2:12, 06358c2e624efa08",
    "jump adopt=crc32:12, 8f7b281bb300e966",
    "ring adopt=fnv1a:12, c2c07dfa804280e1",
    "rendezvous, 269ffad45c34b3b8",
    "maglev, bd5bad57793a2357",
    "ketama, 79b3c1ed488c43fe",
    "redis, 86edb063a846b9e7",
    "rendezvous adopt=murmur2:12, c9daca0b9f6a88e7",
    "'slots weights=1:0,3-5:2.5,60:0.1', 48c29c3ebbb91f47",
    "'ring weights=1:0,3-5:2.5,60:0.1', 7cbae4c13dcf4ff9",
    "'rendezvous weights=1:0,3-5:2.5,60:0.1', 010ede8669ca6543",
    "'slots weights=1:3 history=12/70@2:0,5:2 map=9-999:0 pin=:0', 60a3302b5f9b4278",
  })
  void answersNeverChange(String layout, String checksum) {
    assertThat(checksum(layout)).isEqualTo(checksum);
  }

  private static String checksum(String layout) {
    var digest = Hashing.sha256().newHasher();
    for (int count : new int[] {1, 2, 7, 12, 13, 64, 257, 1000}) {
      Arrays.stream(Keys.placed(Keys.EVERY_LENGTH, Layout.parse(layout).placement(count)))
          .forEach(digest::putInt);
    }
    return digest.hash().toString().substring(0, 16);
  }
}
