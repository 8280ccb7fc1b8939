package io.stayput.resize.state;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ForecastTest {
  private static final long MB = 1 << 20;

  private final Forecast forecast = new Forecast(new Scratch(10 * MB, 90 * MB));
  private final List<Forecast.Part> parts =
      Stream.generate(() -> forecast.add(1_024)).limit(100).toList();

  @Test
  void twoPartitionsShowThatAHundredWillNotFit() {
    parts.get(0).finished(2 * MB);

    assertThatThrownBy(() -> parts.get(1).finished(2 * MB))
        .hasMessageContaining("about 187 MB more, and there is room for 90 MB");
  }

  @Test
  void nearlyEmptyPartitionsRefuseNothing() {
    List<Forecast.Part> tiny = List.of(forecast.add(1), forecast.add(1));

    assertThatCode(() -> tiny.forEach(part -> part.finished(4_096))).doesNotThrowAnyException();
  }

  @Test
  void oneHeavyPartitionRefusesNothing() {
    parts.get(0).finished(50 * MB);

    assertThatCode(() -> parts.subList(1, 100).forEach(part -> part.finished(MB)))
        .doesNotThrowAnyException();
  }
}
