package io.stayput.resize;

import io.stayput.placement.Layout;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which topics to resize, and how. Immutable: each {@code with} method returns a copy. */
public final class ResizeRequest implements Cloneable {
  /** Kafka's default {@code metadata.max.age.ms} plus {@code delivery.timeout.ms}. */
  private static final Duration PRODUCERS_NOTICE_GROWTH = Duration.ofMinutes(7);

  private static final int MAX_PARTITIONS = 10_000;

  private final List<String> topics;
  private final int partitions;
  private List<String> applications = List.of();
  private @Nullable Layout layout;
  private @Nullable Layout toLayout;
  private Hints hints = Hints.NONE;
  private boolean moveRecords;
  private boolean externalGrow;
  private boolean acceptInexact;
  private long maxBytesPerSecond = Long.MAX_VALUE;
  private @Nullable Duration producerWait;
  private Duration grace = Duration.ZERO;
  private Duration timeout = Duration.ofMinutes(10);

  private ResizeRequest(List<String> topics, int partitions) {
    this.topics = topics;
    this.partitions = partitions;
  }

  /** Takes {@code topics} to {@code partitions} partitions each. */
  public static ResizeRequest of(Collection<String> topics, int partitions) {
    if (topics.isEmpty()) {
      throw new Refusal("A resize needs at least one topic.");
    }
    if (partitions < 1 || partitions > MAX_PARTITIONS) {
      throw new Refusal("A resize takes 1 to %,d partitions, not %d.", MAX_PARTITIONS, partitions);
    }
    return new ResizeRequest(List.copyOf(new TreeSet<>(topics)), partitions);
  }

  /** The Streams apps whose state moves along. */
  public ResizeRequest withApplications(Collection<String> ids) {
    return with(copy -> copy.applications = List.copyOf(new TreeSet<>(ids)));
  }

  /** The layout today. By default the recorded one, or else {@code murmur2}. */
  public ResizeRequest withLayout(@Nullable Layout from) {
    return with(copy -> copy.layout = from);
  }

  /** The layout afterwards, if it is another. */
  public ResizeRequest withToLayout(@Nullable Layout to) {
    return with(copy -> copy.toLayout = to);
  }

  public ResizeRequest withHints(Hints value) {
    return with(copy -> copy.hints = value);
  }

  /** The output of {@code Topology.describe()} for the apps named so far. */
  public ResizeRequest withTopology(String description) {
    Map<String, String> topologies = new HashMap<>();
    applications.forEach(id -> topologies.put(id, description));
    return withHints(
        new Hints(topologies, hints.storeKinds(), hints.internalLayout(), hints.keptTopics()));
  }

  /** Whether the live records of compacted topics move too. */
  public ResizeRequest withMoveRecords(boolean value) {
    return with(copy -> copy.moveRecords = value);
  }

  /** Whether something else, such as Terraform, grows the topics named in this request. */
  public ResizeRequest withExternalGrow(boolean value) {
    return with(copy -> copy.externalGrow = value);
  }

  /** Whether to go on although records already written make an exact result impossible. */
  public ResizeRequest withAcceptInexact(boolean value) {
    return with(copy -> copy.acceptInexact = value);
  }

  /** A limit on the bytes read and written, together. */
  public ResizeRequest withMaxBytesPerSecond(long value) {
    if (value < 1) {
      throw new Refusal("The limit in bytes per second must be at least 1, not %d.", value);
    }
    return with(copy -> copy.maxBytesPerSecond = value);
  }

  /**
   * The shortest grace period among the apps' windows and joins, which the cluster does not show.
   */
  public ResizeRequest withGrace(Duration value) {
    return with(copy -> copy.grace = value);
  }

  /**
   * Says that some producers have the layout in their config, and how long they may take to notice
   * growth.
   */
  public ResizeRequest withProducerWait(@Nullable Duration value) {
    return with(copy -> copy.producerWait = value);
  }

  /** The longest that any one wait for others may take. */
  public ResizeRequest withTimeout(Duration value) {
    return with(copy -> copy.timeout = value);
  }

  public List<String> topics() {
    return topics;
  }

  public int partitions() {
    return partitions;
  }

  public List<String> applications() {
    return applications;
  }

  public Optional<Layout> layout() {
    return Optional.ofNullable(layout);
  }

  public Optional<Layout> toLayout() {
    return Optional.ofNullable(toLayout);
  }

  public Hints hints() {
    return hints;
  }

  public boolean moveRecords() {
    return moveRecords;
  }

  public boolean externalGrow() {
    return externalGrow;
  }

  public boolean acceptInexact() {
    return acceptInexact;
  }

  public long maxBytesPerSecond() {
    return maxBytesPerSecond;
  }

  public Duration producerWait() {
    return producerWait == null ? PRODUCERS_NOTICE_GROWTH : producerWait;
  }

  public boolean hasProducerWait() {
    return producerWait != null;
  }

  public Duration grace() {
    return grace;
  }

  public Duration timeout() {
    return timeout;
  }

  private ResizeRequest with(Consumer<ResizeRequest> change) {
    try {
      ResizeRequest copy = (ResizeRequest) super.clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
