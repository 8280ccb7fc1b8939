package io.stayput.streams;

import io.stayput.LayoutConfig;
import io.stayput.control.ControlView;
import io.stayput.control.InternalTopics;
import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.errors.StreamsException;
import org.jspecify.annotations.Nullable;

/** Asks the cluster about the topics that an app reads. */
final class Sources implements AutoCloseable {
  private static final Duration METADATA_DELAY = Duration.ofSeconds(10);

  private final String application;
  private final LayoutConfig layouts;
  private final Instance instance;
  private final Supplier<Admin> factory;
  private @Nullable Admin admin;

  Sources(String application, LayoutConfig layouts, Instance instance, Supplier<Admin> factory) {
    this.application = application;
    this.layouts = layouts;
    this.instance = instance;
    this.factory = factory;
  }

  /** Whether the app itself has put the record here, by the key inside its window. */
  boolean isPlacedByWindowedKey(ConsumerRecord<byte[], byte[]> record, Placement placement) {
    return isRepartition(record.topic()) && WindowedKeys.explain(application, record, placement);
  }

  boolean isRepartition(String topic) {
    return topic.startsWith(application + "-") && InternalTopics.isRepartition(topic);
  }

  /** Describes the topics, once brokers know of all the partitions to show. */
  Collection<TopicDescription> describe(Set<String> topics, VisibleTopics visible) {
    long deadline = System.nanoTime() + METADATA_DELAY.toNanos();
    while (true) {
      Collection<TopicDescription> described = describe(topics);
      boolean complete =
          described.stream()
              .allMatch(
                  topic -> {
                    int count = visible.count(topic.name(), topic.topicId().toString());
                    return count == Integer.MAX_VALUE || count <= topic.partitions().size();
                  });
      if (complete || System.nanoTime() - deadline > 0) {
        return described;
      }
      Utils.sleep(20);
    }
  }

  Collection<TopicDescription> describe(Set<String> topics) {
    List<TopicDescription> described = new ArrayList<>();
    if (!topics.isEmpty()) {
      admin()
          .describeTopics(
              topics, new DescribeTopicsOptions().timeoutMs((int) Instance.PATIENCE.toMillis()))
          .topicNameValues()
          .values()
          .forEach(future -> get(future).ifPresent(described::add));
    }
    described.forEach(topic -> instance.topicIds().put(topic.name(), topic.topicId().toString()));
    return described;
  }

  /**
   * Gives each new repartition topic the layout of the inputs that it may be joined with. Under
   * Kafka's own placement, it would hold their keys in other partitions.
   */
  void placeNewRepartitionTopics(Set<String> topics, ControlView view) {
    Set<String> followed =
        topics.stream().filter(layouts::followsCluster).collect(Collectors.toSet());
    if (followed.stream().noneMatch(this::isRepartition)
        || followed.stream().noneMatch(view::mentions)) {
      return;
    }
    Map<Integer, Set<Layout>> inputLayouts = new HashMap<>();
    List<TopicDescription> unplaced = new ArrayList<>();
    for (TopicDescription topic : describe(followed)) {
      Layout recorded = view.layout(topic.name(), topic.topicId().toString());
      if (!isRepartition(topic.name())) {
        Layout layout =
            recorded == null || RecordedLayout.placesLikeKafka(recorded)
                ? kafkas(topic, recorded)
                : recorded;
        inputLayouts
            .computeIfAbsent(layout.partitions().orElseThrow(), count -> new HashSet<>())
            .add(layout);
      } else if (recorded == null) {
        unplaced.add(topic);
      }
    }
    for (TopicDescription topic : unplaced) {
      Set<Layout> candidates = inputLayouts.getOrDefault(topic.partitions().size(), Set.of());
      if (!candidates.stream().allMatch(RecordedLayout::placesLikeKafka)) {
        place(topic, candidates);
      }
    }
  }

  private static Layout kafkas(TopicDescription topic, @Nullable Layout recorded) {
    return RecordedLayout.KAFKA_DEFAULT.withPartitions(
        recorded == null ? topic.partitions().size() : recorded.partitions().orElseThrow());
  }

  private void place(TopicDescription topic, Set<Layout> candidates) {
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    topic
        .partitions()
        .forEach(
            partition ->
                ends.put(
                    new TopicPartition(topic.name(), partition.partition()), OffsetSpec.latest()));
    boolean written =
        get(admin().listOffsets(ends).all()).orElse(Map.of()).values().stream()
            .anyMatch(end -> end.offset() > 0);
    // Only a topic that is joined with the inputs need have keys like theirs.
    boolean needsLikeKeys = candidates.stream().anyMatch(layout -> layout.key().isPresent());
    if (written || needsLikeKeys || candidates.size() > 1) {
      throw new StreamsException(
          String.format(
              "Stayput cannot tell how to place %s: it has no recorded layout, %s, and the app's inputs"
                  + " have %s. Record it with 'stayput layout --topic %1$s --set LAYOUT --execute',"
                  + " where murmur2 is Kafka's own placement.",
              topic.name(), written ? "has been written before" : "is new", candidates));
    }
    instance
        .follower()
        .write(
            new RecordedLayout(
                    topic.name(), topic.topicId().toString(), candidates.iterator().next())
                .toRecord());
    instance.follower().sync(Instance.PATIENCE);
  }

  /** Nothing for a topic that does not exist. */
  private static <T> Optional<T> get(Future<T> future) {
    try {
      return Optional.of(future.get());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException) {
        return Optional.empty();
      }
      throw new StreamsException("Stayput could not describe the app's topics", e.getCause());
    }
  }

  private Admin admin() {
    if (admin == null) {
      admin = factory.get();
    }
    return admin;
  }

  /**
   * Closes the admin client, which is only needed during a rebalance. The next one makes another.
   */
  @Override
  public void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
  }
}
