package io.stayput.resize.cluster;

import io.stayput.resize.Refusal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeStreamsGroupsOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.StreamsGroupDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnstableOffsetCommitException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** Asks about consumer groups and Streams apps. */
public final class Groups {
  private static final String STREAMS_ASSIGNOR = "stream";

  private final Connection connection;
  private final Admin admin;

  public Groups(Connection connection) {
    this.connection = connection;
    this.admin = connection.admin();
  }

  /** Every group in the cluster that can read topics by offset. */
  public NavigableMap<String, Group> all() {
    List<GroupListing> listings =
        new GroupListings(connection)
            .all().stream()
                .filter(group -> List.of("", "consumer", "streams").contains(group.protocol()))
                .toList();
    Map<String, ListConsumerGroupOffsetsSpec> specs = new HashMap<>();
    listings.forEach(group -> specs.put(group.groupId(), new ListConsumerGroupOffsetsSpec()));
    NavigableMap<String, Group> groups = new TreeMap<>();
    if (listings.isEmpty()) {
      return groups;
    }
    ListConsumerGroupOffsetsResult offsets = admin.listConsumerGroupOffsets(specs);
    Map<String, KafkaFuture<ConsumerGroupDescription>> consumers =
        admin.describeConsumerGroups(running(listings, false)).describedGroups();
    Map<String, KafkaFuture<StreamsGroupDescription>> streams =
        admin.describeStreamsGroups(running(listings, true)).describedGroups();
    for (GroupListing listing : listings) {
      String id = listing.groupId();
      try {
        groups.put(
            id,
            group(
                listing,
                committed(Calls.get(offsets.partitionsToOffsetAndMetadata(id))),
                consumers.get(id),
                streams.get(id)));
      } catch (GroupIdNotFoundException gone) {
        // Deleted since it was listed.
      } catch (GroupAuthorizationException e) {
        throw new GroupAuthorizationException(
            "Describe on group " + id + ", to see what it reads.");
      }
    }
    return groups;
  }

  private static Group group(
      GroupListing listing,
      Map<TopicPartition, OffsetAndMetadata> offsets,
      @Nullable KafkaFuture<ConsumerGroupDescription> consumer,
      @Nullable KafkaFuture<StreamsGroupDescription> streams) {
    Set<String> topics = new TreeSet<>();
    offsets.keySet().forEach(partition -> topics.add(partition.topic()));
    boolean streamsApp =
        usesStreamsProtocol(listing)
            || offsets.values().stream().anyMatch(commit -> Group.streamTime(commit).isPresent());
    boolean running = isRunning(listing);
    if (consumer != null) {
      ConsumerGroupDescription description = Calls.get(consumer);
      running = !GroupLock.isLock(description.members());
      streamsApp |= STREAMS_ASSIGNOR.equals(description.partitionAssignor());
      description.members().stream()
          .flatMap(member -> member.assignment().topicPartitions().stream())
          .forEach(partition -> topics.add(partition.topic()));
    }
    if (streams != null) {
      Calls.get(streams).subtopologies().forEach(part -> topics.addAll(part.sourceTopics()));
    }
    return new Group(
        listing.groupId(), running, usesStreamsProtocol(listing), streamsApp, topics, offsets);
  }

  private static List<String> running(List<GroupListing> listings, boolean streamsProtocol) {
    return listings.stream()
        .filter(group -> isRunning(group) && usesStreamsProtocol(group) == streamsProtocol)
        .map(GroupListing::groupId)
        .toList();
  }

  private static boolean isRunning(GroupListing group) {
    return isOccupied(group.groupState().orElse(GroupState.UNKNOWN));
  }

  private static boolean isOccupied(GroupState state) {
    return state != GroupState.EMPTY && state != GroupState.DEAD;
  }

  private static boolean usesStreamsProtocol(GroupListing group) {
    return group.type().equals(Optional.of(GroupType.STREAMS));
  }

  /** Those of the groups that have members, other than a {@link GroupLock}. */
  public List<String> running(Collection<String> ids) {
    return ids.stream().filter(this::hasMembers).sorted().toList();
  }

  private boolean hasMembers(String id) {
    return consumerGroup(id)
        .map(group -> isOccupied(group.groupState()) && !GroupLock.isLock(group.members()))
        .or(() -> streamsGroup(id).map(group -> isOccupied(group.groupState())))
        .orElse(false);
  }

  boolean isLocked(String id) {
    return consumerGroup(id).filter(group -> GroupLock.isLock(group.members())).isPresent();
  }

  /** The members of a classic group: for each member id, its client id and host. */
  public Map<String, String> members(String id) {
    Map<String, String> members = new TreeMap<>();
    consumerGroup(id).stream()
        .flatMap(group -> group.members().stream())
        .forEach(
            member -> members.put(member.consumerId(), member.clientId() + " on " + member.host()));
    return members;
  }

  /** Each member's partitions. None show in a rebalance, or under the streams protocol. */
  public List<Set<TopicPartition>> assignments(String id) {
    return consumerGroup(id)
        .map(
            group ->
                group.members().stream()
                    .map(member -> member.assignment().topicPartitions())
                    .toList())
        .orElseGet(() -> hasMembers(id) ? List.of(Set.of()) : List.of());
  }

  /** Whether this client may commit offsets for the group. */
  public boolean mayCommit(Group group) {
    Optional<Set<AclOperation>> rights =
        group.streamsProtocol()
            ? streamsGroup(group.id()).map(StreamsGroupDescription::authorizedOperations)
            : consumerGroup(group.id()).map(ConsumerGroupDescription::authorizedOperations);
    return rights.map(granted -> granted.contains(AclOperation.READ)).orElse(true);
  }

  /** Unlike a listing, this waits for the group's own coordinator. */
  private Optional<ConsumerGroupDescription> consumerGroup(String id) {
    var options = new DescribeConsumerGroupsOptions().includeAuthorizedOperations(true);
    return described(() -> admin.describeConsumerGroups(List.of(id), options).all());
  }

  private Optional<StreamsGroupDescription> streamsGroup(String id) {
    var options = new DescribeStreamsGroupsOptions().includeAuthorizedOperations(true);
    try {
      return described(() -> admin.describeStreamsGroups(List.of(id), options).all());
    } catch (UnsupportedVersionException brokerHasNoSuchGroups) {
      return Optional.empty();
    }
  }

  private static <T> Optional<T> described(Supplier<KafkaFuture<Map<String, T>>> call) {
    try {
      return Calls.retrying(() -> Calls.get(call.get())).values().stream().findFirst();
    } catch (GroupIdNotFoundException goneOrOfAnotherType) {
      return Optional.empty();
    }
  }

  /** A group's offsets, once those of open transactions are settled. */
  public Map<TopicPartition, OffsetAndMetadata> offsets(String id) {
    return settled(id, new ListConsumerGroupOffsetsSpec());
  }

  /** As {@link #offsets(String)}, which cannot see a partition's very first commit coming. */
  public Map<TopicPartition, OffsetAndMetadata> offsets(
      String id, Collection<TopicPartition> partitions) {
    return settled(id, new ListConsumerGroupOffsetsSpec().topicPartitions(partitions));
  }

  /** Asked for stable offsets, Kafka's client does not wait: it leaves the pending ones out. */
  private Map<TopicPartition, OffsetAndMetadata> settled(
      String id, ListConsumerGroupOffsetsSpec spec) {
    Map<TopicPartition, OffsetAndMetadata> settled = new HashMap<>();
    try {
      return Calls.retrying(
          () -> {
            var all = fetch(id, spec, false);
            settled.putAll(Calls.get(fetch(id, spec, true)));
            if (!settled.keySet().containsAll(Calls.get(all).keySet())) {
              throw new UnstableOffsetCommitException(id);
            }
            return committed(settled);
          });
    } catch (UnstableOffsetCommitException e) {
      throw new Refusal(
          "Group %s has offsets in a transaction that is still open. The broker ends it after its"
              + " producer's transaction.timeout.ms. Then run the same command again.",
          id);
    }
  }

  private KafkaFuture<Map<TopicPartition, OffsetAndMetadata>> fetch(
      String id, ListConsumerGroupOffsetsSpec spec, boolean stable) {
    return admin
        .listConsumerGroupOffsets(
            Map.of(id, spec), new ListConsumerGroupOffsetsOptions().requireStable(stable))
        .partitionsToOffsetAndMetadata(id);
  }

  /** Kafka's client gives null for a partition without an offset. */
  private static Map<TopicPartition, OffsetAndMetadata> committed(
      Map<TopicPartition, OffsetAndMetadata> fetched) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(fetched);
    offsets.values().removeIf(Objects::isNull);
    return offsets;
  }
}
