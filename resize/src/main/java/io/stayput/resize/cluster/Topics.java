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
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks about topics and grows them. */
public final class Topics {
  private final Admin admin;

  public Topics(Connection connection) {
    this.admin = connection.admin();
  }

  public NavigableSet<String> names() {
    return new TreeSet<>(Calls.get(admin.listTopics().names()));
  }

  /** Describes those of the topics that exist. */
  public NavigableMap<String, Topic> find(Collection<String> names) {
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
    List<ConfigResource> resources =
        names.stream().map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name)).toList();
    Map<String, TopicSettings> settings = new HashMap<>();
    Calls.retrying(
        () -> {
          admin
              .describeConfigs(resources)
              .values()
              .forEach(
                  (topic, config) -> settings.put(topic.name(), settings(topic.name(), config)));
          return settings;
        });
    return settings;
  }

  private static TopicSettings settings(String name, Future<Config> config) {
    try {
      return TopicSettings.of(Calls.get(config));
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
    Calls.retrying(() -> Calls.get(admin.listOffsets(request).all()))
        .forEach((partition, info) -> offsets.put(partition, info.offset()));
    return offsets;
  }

  /** Refuses unless the cluster would grow these topics to {@code count} partitions. */
  public void checkGrowth(Collection<String> names, int count) {
    createPartitions(names, count, true);
  }

  /** Returns once each topic has at least {@code count} partitions whose leaders answer. */
  public void grow(Collection<String> names, int count) {
    createPartitions(names, count, false);
    awaitLeaders(names, count);
  }

  void awaitLeaders(Collection<String> names, int count) {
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

  private void createPartitions(Collection<String> names, int count, boolean validateOnly) {
    Map<String, NewPartitions> request = new TreeMap<>();
    describe(names).values().stream()
        .filter(topic -> topic.partitions() < count)
        .forEach(topic -> request.put(topic.name(), NewPartitions.increaseTo(count)));
    admin
        .createPartitions(request, new CreatePartitionsOptions().validateOnly(validateOnly))
        .values()
        .forEach(
            (name, future) -> {
              try {
                Calls.get(future);
              } catch (ApiException e) {
                // A retried request, or someone else, may have grown it meanwhile.
                if (describe(name).partitions() < count) {
                  throw new Refusal(
                      "The cluster will not grow %s to %d partitions: %s Clear that up and run the"
                          + " same command again.",
                      name, count, e.getMessage());
                }
              }
            });
  }
}
