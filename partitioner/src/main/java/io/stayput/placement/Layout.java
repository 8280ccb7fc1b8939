package io.stayput.placement;

import java.util.List;
import java.util.OptionalInt;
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
  private final int vnodes;
  private final @Nullable Adoption adoption;
  private final OptionalInt partitions;
  private final String text;

  /** Only the parser makes layouts, so every one has passed the same checks. */
  Layout(Algorithm algorithm, int vnodes, @Nullable Adoption adoption, OptionalInt partitions) {
    this.algorithm = algorithm;
    this.vnodes = vnodes;
    this.adoption = adoption;
    this.partitions = partitions;
    this.text = format(adoption == null ? null : adoption.toString(), partitions);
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
   * Returns this layout's placement on a topic of {@code partitionCount} partitions.
   *
   * @throws IllegalArgumentException if the count is not positive, is below {@code partitions=N},
   *     or is more than the algorithm takes
   */
  public Placement placement(int partitionCount) {
    int used = usedPartitions(partitionCount);
    if (algorithm.isFormula()) {
      return algorithm.modulo(used);
    }
    if (adoption == null) {
      return algorithm.consistent(used, vnodes);
    }
    return used == adoption.count()
        ? adoption.placement()
        : new Adopted(adoption.placement(), algorithm.consistent(used, vnodes));
  }

  private int usedPartitions(int partitionCount) {
    if (partitionCount < 1) {
      throw new IllegalArgumentException(
          "The partition count must be at least 1, not " + partitionCount + ".");
    }
    int used = partitions.orElse(partitionCount);
    if (used > partitionCount) {
      throw new IllegalArgumentException(
          String.format(
              "Layout '%s' needs %s partitions, but the topic has %s. Grow the topic first.",
              this, used, partitionCount));
    }
    int limit = algorithm.maxPartitions(vnodes);
    if (used > limit) {
      throw new IllegalArgumentException(
          String.format(
              "Layout '%s' takes at most %s partitions, not %s. Add partitions=%s, or use jump.",
              this, limit, used, limit));
    }
    return used;
  }

  /** Returns whether growth moves keys only to added partitions, and none between old ones. */
  public boolean isConsistent() {
    return !algorithm.isFormula();
  }

  /** Returns whether this layout continues an existing topic, with {@code adopt=}. */
  public boolean isAdopted() {
    return adoption != null;
  }

  /** Returns the N of {@code partitions=N}, or nothing if the layout uses all of a topic. */
  public OptionalInt partitions() {
    return partitions;
  }

  /**
   * Returns this layout on only the first {@code count} partitions of a topic.
   *
   * @throws IllegalArgumentException if the count is not positive or more than the algorithm takes
   */
  public Layout withPartitions(int count) {
    return parse(format(adoption == null ? null : adoption.toString(), OptionalInt.of(count)));
  }

  /** Returns this layout on all of a topic's partitions. */
  public Layout withoutPartitions() {
    return new Layout(algorithm, vnodes, adoption, OptionalInt.empty());
  }

  /**
   * Returns this layout with {@code adopt=FORMULA:COUNT}, which at {@code count} partitions leaves
   * every key where {@code formula} put it.
   *
   * @throws IllegalArgumentException unless this layout is consistent and {@code formula} is one of
   *     {@link #formulas()}, on {@code count} partitions if it names a number
   */
  public Layout adopting(Layout formula, int count) {
    if (formula.partitions.orElse(count) != count) {
      throw new IllegalArgumentException(
          String.format(
              "Cannot adopt '%s' at %s partitions. Adopt it at the count that it names.",
              formula, count));
    }
    return parse(format(formula.algorithm.text() + ":" + count, partitions));
  }

  private String format(@Nullable String adopt, OptionalInt used) {
    return algorithm.text()
        + (vnodes == Ring.DEFAULT_VNODES ? "" : " vnodes=" + vnodes)
        + (adopt == null ? "" : " adopt=" + adopt)
        + (used.isPresent() ? " partitions=" + used.getAsInt() : "");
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
