package io.stayput.resize.cluster;

import static java.util.Objects.requireNonNull;

import io.stayput.resize.Refusal;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks about topics and grows them. */
public final class Topics {
  private final Connection connection;
  private final Admin admin;

  public Topics(Connection connection) {
    this.connection = connection;
    this.admin = connection.admin();
  }

  public NavigableSet<String> names() {
    return new TreeSet<>(Calls.get(admin.listTopics().names()));
  }

  /** Describes those of the topics that exist, never with fewer partitions than before. */
  public NavigableMap<String, Topic> find(Collection<String> names) {
    return Calls.retrying(
        () -> {
          NavigableMap<String, Topic> found = askAnyBroker(names);
          for (Topic topic : found.values()) {
            if (topic.partitions() < connection.mostPartitions(topic.id(), topic.partitions())) {
              throw new UnknownTopicOrPartitionException(
                  "A broker has not heard of the new partitions of " + topic.name() + ".");
            }
          }
          return found;
        });
  }

  private NavigableMap<String, Topic> askAnyBroker(Collection<String> names) {
    NavigableMap<String, Topic> found = new TreeMap<>();
    admin
        .describeTopics(names, new DescribeTopicsOptions().includeAuthorizedOperations(true))
        .topicNameValues()
        .forEach(
            (name, future) -> {
              try {
                TopicDescription topic = Calls.get(future);
                found.put(
                    name,
                    new Topic(
                        name,
                        topic.topicId().toString(),
                        topic.partitions().size(),
                        topic.authorizedOperations()));
              } catch (UnknownTopicOrPartitionException | InvalidTopicException absent) {
                // Left out of the answer.
              } catch (TopicAuthorizationException e) {
                throw new TopicAuthorizationException("Describe on topic " + name + ".");
              }
            });
    return found;
  }

  /** Describes the topics, and refuses if one does not exist. */
  public NavigableMap<String, Topic> describe(Collection<String> names) {
    NavigableMap<String, Topic> found = find(names);
    for (String name : names) {
      if (!found.containsKey(name)) {
        throw new Refusal("Topic %s does not exist. Check its name and --bootstrap-server.", name);
      }
    }
    return found;
  }

  public Topic describe(String name) {
    return requireNonNull(describe(List.of(name)).get(name));
  }

  public Map<String, TopicSettings> settings(Collection<String> names) {
    Map<String, TopicSettings> settings = new HashMap<>();
    configs(names).forEach((name, config) -> settings.put(name, TopicSettings.of(config)));
    return settings;
  }

  Map<String, Config> configs(Collection<String> names) {
    List<ConfigResource> resources =
        names.stream().map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name)).toList();
    Map<String, Config> configs = new HashMap<>();
    return Calls.retrying(
        () -> {
          admin
              .describeConfigs(resources)
              .values()
              .forEach((topic, config) -> configs.put(topic.name(), config(topic.name(), config)));
          return configs;
        });
  }

  private static Config config(String name, Future<Config> config) {
    try {
      return Calls.get(config);
    } catch (TopicAuthorizationException e) {
      throw new TopicAuthorizationException("DescribeConfigs on topic " + name + ".");
    }
  }

  /** The end of each partition, with the records of open transactions before it. */
  public Map<TopicPartition, Long> endOffsets(Collection<String> names) {
    return offsets(partitions(names), OffsetSpec.latest());
  }

  long endOffset(TopicPartition partition) {
    return requireNonNull(offsets(List.of(partition), OffsetSpec.latest()).get(partition));
  }

  public Map<TopicPartition, Long> startOffsets(Collection<String> names) {
    return offsets(partitions(names), OffsetSpec.earliest());
  }

  /**
   * Those of the topics that have had records, but hold none of this epoch millisecond or later.
   */
  public Set<String> silentSince(Collection<String> names, long time) {
    Set<String> silent = withOffset(endOffsets(names), 1);
    silent.removeAll(withOffset(offsets(partitions(silent), OffsetSpec.forTimestamp(time)), 0));
    return silent;
  }

  private static Set<String> withOffset(Map<TopicPartition, Long> offsets, long atLeast) {
    return offsets.entrySet().stream()
        .filter(offset -> offset.getValue() >= atLeast)
        .map(offset -> offset.getKey().topic())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private List<TopicPartition> partitions(Collection<String> names) {
    return describe(names).values().stream()
        .flatMap(topic -> topic.topicPartitions().stream())
        .toList();
  }

  private Map<TopicPartition, Long> offsets(
      Collection<TopicPartition> partitions, OffsetSpec spec) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, spec));
    Map<TopicPartition, Long> offsets =
        new TreeMap<>(
            Comparator.comparing(TopicPartition::topic).thenComparing(TopicPartition::partition));
    Calls.retrying(
        () -> {
          ListOffsetsResult result = admin.listOffsets(request);
          request.keySet().forEach(at -> offsets.put(at, offset(at, result)));
          return offsets;
        });
    return offsets;
  }

  private static long offset(TopicPartition partition, ListOffsetsResult result) {
    try {
      return Calls.get(result.partitionResult(partition)).offset();
    } catch (TimeoutException e) {
      throw new Refusal(
          "No leader answers for %s, or for a partition beside it. 'kafka-topics --describe"
              + " --unavailable-partitions' names them. Once they are back, run the same command again.",
          partition);
    }
  }

  /** Refuses unless the cluster would grow these topics to {@code count} partitions. */
  public void checkGrowth(Collection<String> names, int count) {
    new PartitionCreator(admin, this, true).create(names, count);
  }

  /** Returns once each topic has at least {@code count} partitions whose leaders answer. */
  public void grow(Collection<String> names, int count) {
    new PartitionCreator(admin, this, false).create(names, count);
    awaitLeaders(names, count);
  }

  private void awaitLeaders(Collection<String> names, int count) {
    Calls.retrying(
        () -> {
          Collection<Topic> found = find(names).values();
          if (found.size() < names.size()
              || found.stream().anyMatch(topic -> topic.partitions() < count)) {
            throw new UnknownTopicOrPartitionException(
                "The new partitions of " + names + " did not appear.");
          }
          return endOffsets(names);
        });
  }
}
