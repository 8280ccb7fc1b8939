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
//SUMS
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
