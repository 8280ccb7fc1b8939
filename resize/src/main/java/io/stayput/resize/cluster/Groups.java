package io.stayput.resize.cluster;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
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
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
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
    if (!connection.mayDescribeCluster()) {
      throw new ClusterAuthorizationException(
          "Describe on the cluster, to find every group that reads a topic.");
    }
    List<GroupListing> listings =
        Calls.get(admin.listGroups().all()).stream()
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
                Calls.get(offsets.partitionsToOffsetAndMetadata(id)),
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
    GroupState state = group.groupState().orElse(GroupState.UNKNOWN);
    return state != GroupState.EMPTY && state != GroupState.DEAD;
  }

  private static boolean usesStreamsProtocol(GroupListing group) {
    return group.type().equals(Optional.of(GroupType.STREAMS));
  }

  /** Those of the groups that have members, other than a {@link GroupLock}. */
  public List<String> running(Collection<String> ids) {
    List<GroupListing> occupied = occupied(ids);
    List<String> locked = lockedAmong(occupied);
    return occupied.stream()
        .map(GroupListing::groupId)
        .filter(id -> !locked.contains(id))
        .sorted()
        .toList();
  }

  List<String> locked(Collection<String> ids) {
    return lockedAmong(occupied(ids));
  }

  private List<GroupListing> occupied(Collection<String> ids) {
    return Calls.get(admin.listGroups().all()).stream()
        .filter(group -> isRunning(group) && ids.contains(group.groupId()))
        .toList();
  }

  private List<String> lockedAmong(List<GroupListing> groups) {
    return Calls.get(admin.describeConsumerGroups(running(groups, false)).all()).values().stream()
        .filter(group -> GroupLock.isLock(group.members()))
        .map(ConsumerGroupDescription::groupId)
        .toList();
  }

  /** The members of a classic group: for each member id, its client id and host. */
  public Map<String, String> members(String id) {
    Map<String, String> members = new TreeMap<>();
    Calls.retrying(() -> Calls.get(admin.describeConsumerGroups(List.of(id)).all()))
        .values()
        .forEach(
            group ->
                group
                    .members()
                    .forEach(
                        member ->
                            members.put(
                                member.consumerId(), member.clientId() + " on " + member.host())));
    return members;
  }

  /** Whether a member may have been given one of the partitions. A rebalance hides who has what. */
  public boolean mayHaveAny(Group group, Set<TopicPartition> partitions) {
    if (group.streamsProtocol()) {
      return group.running();
    }
    return Calls.retrying(() -> Calls.get(admin.describeConsumerGroups(List.of(group.id())).all()))
        .values()
        .stream()
        .flatMap(description -> description.members().stream())
        .map(member -> member.assignment().topicPartitions())
        .anyMatch(assigned -> assigned.isEmpty() || !Collections.disjoint(assigned, partitions));
  }

  /** A group's offsets, once those of open transactions are settled. */
  public Map<TopicPartition, OffsetAndMetadata> offsets(String id) {
    ListConsumerGroupOffsetsOptions stable =
        new ListConsumerGroupOffsetsOptions().requireStable(true);
    return Calls.retrying(
        () -> {
          ListConsumerGroupOffsetsResult result = admin.listConsumerGroupOffsets(id, stable);
          return Calls.get(result.partitionsToOffsetAndMetadata());
        });
  }

  /** Whether this client may commit offsets for the group. */
  public boolean mayCommit(Group group) {
    List<String> id = List.of(group.id());
    Set<AclOperation> rights =
        group.streamsProtocol()
            ? requireNonNull(
                    Calls.get(
                            admin
                                .describeStreamsGroups(
                                    id,
                                    new DescribeStreamsGroupsOptions()
                                        .includeAuthorizedOperations(true))
                                .all())
                        .get(group.id()))
                .authorizedOperations()
            : requireNonNull(
                    Calls.get(
                            admin
                                .describeConsumerGroups(
                                    id,
                                    new DescribeConsumerGroupsOptions()
                                        .includeAuthorizedOperations(true))
                                .all())
                        .get(group.id()))
                .authorizedOperations();
    return rights == null || rights.contains(AclOperation.READ);
  }
}
