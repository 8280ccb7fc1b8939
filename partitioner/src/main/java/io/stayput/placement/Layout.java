package io.stayput.placement;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a topic's keys are spread over its partitions: an immutable value with the text form {@code
 * ALGORITHM [option=value ...]}.
 *
 * <pre>{@code
 * Placement placement = Layout.parse("slots adopt=murmur2:12").placement(16);
 * int partition = placement.partition("customer-42".getBytes(UTF_8));
 * }</pre>
 *
 * <p>A layout's answers are a stored format: they are the same in every release.
 */
public final class Layout {
  private final Algorithm algorithm;
  private final Options options;
  private final String text;

  /** Only the parser makes layouts, so every one has passed the same checks. */
  Layout(Algorithm algorithm, Options options) {
    this.algorithm = algorithm;
    this.options = options;
    this.text = algorithm.text() + options;
  }

  /**
   * Reads a layout's text form.
   *
   * @throws IllegalArgumentException with the cause and an example, if it is not a valid layout
   */
  public static Layout parse(String text) {
    return LayoutParser.parse(text);
  }

  /** Returns the name of every algorithm, the formulas included. Each is a layout by itself. */
  public static List<String> algorithms() {
    return Algorithm.names(algorithm -> true);
  }

  /** Returns the names of the Kafka clients' modulo formulas, which {@code adopt=} accepts. */
  public static List<String> formulas() {
    return Algorithm.names(Algorithm::isFormula);
  }

  /**
   * Returns this layout's placement on a topic of {@code partitionCount} partitions. Under {@code
   * key=FIELDS} it is a {@link FieldPlacement}.
   *
   * @throws IllegalArgumentException if the count is not positive, is below {@code partitions=N},
   *     or is more than the algorithm takes
   */
  public Placement placement(int partitionCount) {
    Placement whole = algorithm.placement(usedPartitions(partitionCount), options);
    return options.key().map(part -> part.before(whole)).orElse(whole);
  }

  private int usedPartitions(int partitionCount) {
    if (partitionCount < 1) {
      throw new IllegalArgumentException(
          "The partition count must be at least 1, not " + partitionCount + ".");
    }
    int used = partitions().orElse(Counts.usedByDefault(algorithm, options, partitionCount));
    if (used > partitionCount) {
      throw Syntax.refusal(
          "Layout '%s' needs %s partitions, but the topic has %s. Grow the topic first.",
          this, used, partitionCount);
    }
    int limit = algorithm.maxPartitions(options);
    if (used > limit) {
      throw Syntax.refusal(
          "Layout '%s' takes at most %s partitions, not %s. Add partitions=%s, or use jump.",
          this, limit, used, limit);
    }
    Counts.check(algorithm, options, used);
    return used;
  }

  /** Returns whether growth moves keys only to added partitions, and none between old ones. */
  public boolean isConsistent() {
    return algorithm.isConsistent() && !options.servers().isWeighted();
  }

  /** Returns whether {@link #adopting} accepts this layout. */
  public boolean canAdopt() {
    return algorithm.takes(Option.ADOPT)
        && Stream.of(Option.WEIGHTS, Option.HISTORY, Option.MAP, Option.KEY)
            .noneMatch(options::has);
  }

  /**
   * Returns whether the partition has weight 0, and so gets only what is pinned or mapped to it.
   */
  public boolean removes(int partition) {
    return options.weights().of(partition) == 0;
  }

  /** Returns whether this layout has {@code pin=}. */
  public boolean hasPins() {
    return options.has(Option.PIN);
  }

  /** Returns whether this layout continues an existing topic, with {@code adopt=}. */
  public boolean isAdopted() {
    return options.has(Option.ADOPT);
  }

  /** Returns the value of {@code key=}, or nothing if all of a key's bytes count. */
  public Optional<String> key() {
    return options.key().map(KeyPart::toString);
  }

  /** Returns the N of {@code partitions=N}, or nothing if the layout uses all of a topic. */
  public OptionalInt partitions() {
    return options.partitions();
  }

  /**
   * Returns this layout on only the first {@code count} partitions of a topic.
   *
   * @throws IllegalArgumentException if the layout does not fit the count; the message says what to
   *     use instead
   */
  public Layout withPartitions(int count) {
    return with(Option.PARTITIONS, count);
  }

  /** Returns this layout on all of a topic's partitions. */
  public Layout withoutPartitions() {
    return new Layout(algorithm, options.with(Option.PARTITIONS, null));
  }

  /**
   * Returns this layout with {@code adopt=FORMULA:COUNT}, which at {@code count} partitions leaves
   * every key where {@code formula} put it.
   *
   * @throws IllegalArgumentException unless this layout {@link #canAdopt can adopt} and {@code
   *     formula} is one of {@link #formulas()}, on {@code count} partitions if it names a number
   */
  public Layout adopting(Layout formula, int count) {
    if (formula.key().isPresent()) {
      throw Syntax.refusal(
          "Cannot adopt '%s': only a formula over the whole key can be adopted.", formula);
    }
    if (formula.partitions().orElse(count) != count) {
      throw Syntax.refusal(
          "Cannot adopt '%s' at %s partitions. Adopt it at the count that it names.",
          formula, count);
    }
    return with(Option.ADOPT, formula.algorithm.text() + ":" + count);
  }

  /**
   * Returns this layout as the successor of {@code before}, which is in use on {@code count}
   * partitions. For {@code slots} with other weights, that is with the {@code history=} under which
   * only the slots move that must. Any other layout, or one that states its history, is unchanged.
   */
  public Layout after(Layout before, int count) {
    if (!takesSlotMap()
        || !before.takesSlotMap()
        || !key().equals(before.key())
        || options.has(Option.HISTORY)) {
      return this;
    }
    return with(
        Option.HISTORY,
        before
            .options
            .history()
            .continued(before.options.weights(), options.weights(), before.usedPartitions(count)));
  }

  boolean takesSlotMap() {
    return algorithm == Algorithm.SLOTS && !isAdopted();
  }

  boolean takesPins() {
    return algorithm.takes(Option.PIN);
  }

  Options options() {
    return options;
  }

  Layout with(Option option, @Nullable Object value) {
    return parse(algorithm.text() + options.with(option, value));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Layout && text.equals(((Layout) other).text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** Returns the canonical text form, which {@link #parse} reads back to an equal layout. */
  @Override
  public String toString() {
    return text;
  }
}
