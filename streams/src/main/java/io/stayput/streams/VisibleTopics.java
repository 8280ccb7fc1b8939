package io.stayput.streams;

import io.stayput.control.ControlView;
import io.stayput.control.Signal;
import io.stayput.control.Wrapper;
import io.stayput.placement.Layout;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsResult;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartitionInfo;

/**
 * The partition counts that Streams is shown while it assigns tasks: those of the recorded layouts.
 * Topics grow one by one, and Streams dies on any mismatch, but the control topic changes at once.
 */
final class VisibleTopics {
  private static final ThreadLocal<VisibleTopics> ASSIGNING = new ThreadLocal<>();

  private final ControlView view;
  private final Signal resize;

  private final Map<String, Integer> remembered;
  private final Queue<TopicDescription> internal = new ConcurrentLinkedQueue<>();

  /**
   * Fixes the counts for one assignment.
   *
   * @param resize the app's unfinished resize, or {@link Signal#NONE}
   * @param remembered counts for topics without a recorded layout
   */
  VisibleTopics(ControlView view, Signal resize, Map<String, Integer> remembered) {
    this.remembered = remembered;
    this.view = view;
    this.resize = resize;
  }

  /** The partitions to show, or all if the topic has fewer. */
  int count(String topic, String topicId) {
    Layout from = resize.from(topic);
    Layout to = resize.to(topic);
    if (from != null && to != null && resize.stage() != Signal.Stage.ANNOUNCE) {
      return Math.max(from.partitions().orElseThrow(), to.partitions().orElseThrow());
    }
    Layout recorded = view.layout(topic, topicId);
    return recorded == null
        ? remembered.getOrDefault(topic, Integer.MAX_VALUE)
        : recorded.partitions().orElseThrow();
  }

  /** The leader's metadata, which may be stale, with the partitions to show of {@code topics}. */
  Cluster limit(Cluster metadata, Collection<TopicDescription> topics) {
    Map<String, List<PartitionInfo>> partitions = new HashMap<>();
    metadata.topics().forEach(topic -> partitions.put(topic, metadata.partitionsForTopic(topic)));
    Map<Integer, Node> nodes = new HashMap<>();
    metadata.nodes().forEach(node -> nodes.put(node.id(), node));
    for (TopicDescription topic : topics) {
      // A broker that has just come back can lead a partition before the metadata knows of it.
      topic.partitions().stream()
          .map(TopicPartitionInfo::leader)
          .filter(Objects::nonNull)
          .forEach(leader -> nodes.putIfAbsent(leader.id(), leader));
      partitions.put(
          topic.name(),
          limit(topic).partitions().stream()
              .map(partition -> info(topic.name(), partition))
              .collect(Collectors.toList()));
    }
    return new Cluster(
        metadata.clusterResource().clusterId(),
        nodes.values(),
        partitions.values().stream().flatMap(List::stream).collect(Collectors.toList()),
        metadata.unauthorizedTopics(),
        metadata.invalidTopics(),
        metadata.internalTopics(),
        metadata.controller());
  }

  private static PartitionInfo info(String topic, TopicPartitionInfo partition) {
    return new PartitionInfo(
        topic,
        partition.partition(),
        partition.leader(),
        partition.replicas().toArray(Node[]::new),
        partition.isr().toArray(Node[]::new));
  }

  private TopicDescription limit(TopicDescription topic) {
    int count =
        Math.min(count(topic.name(), topic.topicId().toString()), topic.partitions().size());
    return new TopicDescription(
        topic.name(),
        topic.isInternal(),
        topic.partitions().subList(0, count),
        topic.authorizedOperations(),
        topic.topicId());
  }

  /** Makes an assignment, during which this thread's admin clients show these counts too. */
  <T> T showDuring(Supplier<T> assign) {
    ASSIGNING.set(this);
    try {
      return assign.get();
    } finally {
      ASSIGNING.remove();
    }
  }

  /** The first by name of the internal topics that Streams found while it assigned. */
  Optional<TopicDescription> anyInternalTopic() {
    return internal.stream().min(Comparator.comparing(TopicDescription::name));
  }

  static Admin limit(Admin admin) {
    return Wrapper.of(
        Admin.class,
        admin,
        () -> {},
        (method, arguments, call) -> {
          Object result = call.get();
          VisibleTopics visible = ASSIGNING.get();
          return visible != null && result instanceof DescribeTopicsResult
              ? visible.limit((DescribeTopicsResult) result)
              : result;
        });
  }

  private DescribeTopicsResult limit(DescribeTopicsResult result) {
    if (result.topicNameValues() == null) {
      return result;
    }
    Map<String, KafkaFuture<TopicDescription>> limited = new HashMap<>();
    result
        .topicNameValues()
        .forEach(
            (name, future) ->
                limited.put(
                    name,
                    future.thenApply(
                        topic -> {
                          internal.add(topic);
                          return limit(topic);
                        })));
    return new DescribeTopicsResult(null, limited) {};
  }
}
