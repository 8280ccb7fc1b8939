package io.stayput.resize.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.Refusal;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a user's class does, the result is a partition or a refusal with the cause. */
class KeyExtractorTest {
  private static final Placement PLACEMENT = Layout.parse("jump").placement(1_000_000);
  private static final AtomicBoolean BYSTANDER_RAN = new AtomicBoolean();

  public static final class Unconfigured implements Function<byte[], byte[]> {
    public Unconfigured() {
      throw new IllegalStateException("TENANTS is not set");
    }

    @Override
    public byte[] apply(byte[] key) {
      return key;
    }
  }

  public static final class Bystander {
    static {
      BYSTANDER_RAN.set(true);
    }
  }

  static Stream<Throwable> failures() {
    return Stream.of(
        new ArrayIndexOutOfBoundsException("Index 9"),
        new IOException("as Kotlin and Scala throw it"),
        new NoClassDefFoundError("com/example/Tenants"),
        new AssertionError("no tenant"),
        new StackOverflowError("too deep"));
  }

  @ParameterizedTest
  @MethodSource("failures")
  void aFailureIsARefusalWithItsCauseAndTheStartOfTheKey(Throwable failure) {
    KeyExtractor extractor = new KeyExtractor("com.example.AfterTenant", key -> raise(failure));

    assertThatThrownBy(() -> extractor.place(new byte[100_000], PLACEMENT))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("AfterTenant failed", failure.getMessage())
        .message()
        .hasSizeLessThan(500);
  }

  @Test
  void aConstructorsFailureIsNamed() {
    assertThatThrownBy(() -> KeyReading.parse(Unconfigured.class.getName()))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("TENANTS is not set");
  }

  /** The name may come from the journal, which every following client can write. */
  @Test
  void aClassThatIsNoFunctionNeverRuns() {
    assertThatThrownBy(() -> KeyReading.parse(Bystander.class.getName()))
        .isInstanceOf(Refusal.class);
    assertThat(BYSTANDER_RAN).isFalse();
  }

  @Test
  void itCannotChangeTheKeyAndMayDeclineIt() {
    byte[] key = {1, 2};
    KeyExtractor extractor =
        new KeyExtractor(
            "wiper",
            given -> {
              Arrays.fill(given, (byte) 0);
              return null;
            });

    assertThat(extractor.place(key, PLACEMENT)).isEqualTo(KeyReading.UNREADABLE);
    assertThat(key).containsExactly(1, 2);
  }

  @SuppressWarnings("unchecked") // To throw what Java would make the function declare.
  private static <T extends Throwable> byte[] raise(Throwable failure) throws T {
    throw (T) failure;
  }
}
