package io.stayput.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Any text is a layout that works, or is refused with a message that a person can read. */
final class LayoutFuzzTest {
  private static final List<Integer> COUNTS = List.of(1, 2, 9, 33, 64, 0, -1, Integer.MAX_VALUE);

  /** Each starts with Confluent's framing, which some layouts skip. */
  private static final List<byte[]> KEYS =
      Keys.EVERY_LENGTH.stream()
          .limit(60)
          .map(key -> ByteBuffer.allocate(6 + key.length).position(6).put(key).array())
          .collect(Collectors.toUnmodifiableList());

  @Property(seed = "1", tries = 1_500)
  void grammaticalText(@ForAll Random random) {
    check(new LayoutTexts(random).grammatical(), random);
  }

  @Property(seed = "2", tries = 4_000)
  void damagedText(@ForAll Random random) {
    check(new LayoutTexts(random).damaged(), random);
  }

  @Example
  void theRefusalShowsWhatCannotBeSeen() {
    assertThatThrownBy(() -> Layout.parse("slots\u00a0adopt=murmur2:12"))
        .hasMessageContaining("unknown algorithm 'slots\\u00A0adopt=murmur2:12'");
  }

  @Example
  void theCauseOutlastsALongValue() {
    assertThatThrownBy(() -> Layout.parse("slots pin=" + "k".repeat(60_000)))
        .hasMessageContaining("k...' is not KEY:PARTITION");
  }

  private static void check(String text, Random random) {
    Layout layout = unlessRefused(() -> Layout.parse(text));
    Statistics.collect(layout != null);
    Statistics.coverage(
        tries ->
            List.of(true, false).forEach(it -> tries.check(it).percentage(share -> share > 2)));
    if (layout == null) {
      return;
    }
    Layout again = Layout.parse(layout.toString());
    assertThat(again).as(text).isEqualTo(layout);
    assertThat(layout.options().partitionsNamed())
        .as("Some count must fit %s", text)
        .isLessThanOrEqualTo(
            Algorithm.named(layout.toString().split(" ", 2)[0])
                .orElseThrow()
                .maxPartitions(layout.options()));

    int count = COUNTS.get(random.nextInt(COUNTS.size()));
    Placement placement = unlessRefused(() -> layout.placement(count));
    if (placement != null) {
      assertThat(placement.partitions()).as(text).isBetween(1, count);
      int[] answers = answers(placement);
      assertThat(answers).as(text).isEqualTo(answers(again.placement(count)));
      assertThat(IntStream.of(answers))
          .as(text)
          .allMatch(it -> it >= 0 && it < placement.partitions());
      if (!layout.hasPins() && !layout.options().has(Option.MAP)) {
        assertThat(IntStream.of(answers)).as(text).noneMatch(layout::removes);
      }
    }
  }

  private static int[] answers(Placement placement) {
    return Keys.placed(
        KEYS,
        placement instanceof FieldPlacement
            ? ((FieldPlacement) placement).with(key -> key)
            : placement);
  }

  private static <T> T unlessRefused(Supplier<T> attempt) {
    try {
      return attempt.get();
    } catch (IllegalArgumentException refusal) {
      // A subclass, such as NumberFormatException, would be an accident.
      assertThat(refusal).isExactlyInstanceOf(IllegalArgumentException.class);
      assertThat(refusal.getMessage())
          .matches(
              "(?s)Invalid layout '.*': .{10,}\\. Example: .+|Layout '.*' .{20,}|The partition count .+")
          .doesNotContainPattern("[\\p{C}\\p{Z}&&[^ ]]");
      // Only the layout to shrink to is given whole, to be copied.
      assertThat(refusal.getMessage().split("pass --to-layout '", 2)[0].length()).isLessThan(1_000);
      return null;
    }
  }
}
