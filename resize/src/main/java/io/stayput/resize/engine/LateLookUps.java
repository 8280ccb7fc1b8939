package io.stayput.resize.engine;

import io.stayput.resize.cluster.Calls;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Waits for members that may have been given a new partition before its offset was committed. They
 * go by {@code auto.offset.reset=latest}, which is harmless only while the partition is empty.
 *
 * @param added by group, the partitions whose first offset was not the group's own
 * @param wrapped the groups that may stand at an earlier cut, where they poll but never commit
 */
/*
 * Kafka takes no offset for a partition before it exists, and does not show a member's position. But
 * a member looks the end up as it polls, and its commits show that it polls.
 */
record LateLookUps(
    Session session, Run run, Map<String, Set<TopicPartition>> added, Set<String> wrapped) {
  /** The first may end a poll that began before the member had the partition. */
  private static final int COMMITS = 2;

  /** How long the next poll gets to find the partition's leader, and to ask it. */
  private static final Duration LOOK_UP = Duration.ofSeconds(5);

  void await() {
    List<String> groups =
        added.keySet().stream().filter(group -> !exposedMembers(group).isEmpty()).toList();
    if (groups.isEmpty()) {
      return;
    }
    for (int round = 0; round < COMMITS; round++) {
      var before =
          groups.stream()
              .filter(id -> !wrapped.contains(id))
              .collect(Collectors.toMap(id -> id, session.groups()::offsets));
      run.await(
          "the groups that have been given a new partition to read on or to stop",
          () ->
              before.entrySet().stream()
                  .filter(group -> hasStalledMember(group.getKey(), group.getValue()))
                  .map(Map.Entry::getKey)
                  .toList());
    }
    run.step("Giving running groups time to find the new partitions empty", 0);
    Calls.sleep(LOOK_UP);
  }

  /** The partitions of each member that has an added one. A rebalance hides who has what. */
  private List<Set<TopicPartition>> exposedMembers(String group) {
    Set<TopicPartition> partitions = added.getOrDefault(group, Set.of());
    return session.groups().assignments(group).stream()
        .filter(assigned -> assigned.isEmpty() || !Collections.disjoint(assigned, partitions))
        .toList();
  }

  private boolean hasStalledMember(String group, Map<TopicPartition, OffsetAndMetadata> before) {
    Map<TopicPartition, OffsetAndMetadata> now = session.groups().offsets(group);
    Map<TopicPartition, Long> ends =
        new HashMap<>(session.topics().endOffsets(run.journal().scope().inputs()));
    ends.keySet().retainAll(now.keySet());
    ends.keySet().removeAll(added.getOrDefault(group, Set.of()));
    ends.keySet()
        .retainAll(
            exposedMembers(group).stream()
                .filter(
                    own -> own.stream().allMatch(at -> Objects.equals(now.get(at), before.get(at))))
                .flatMap(Set::stream)
                .collect(Collectors.toSet()));
    return !session.inputs().lagging(now, ends).isEmpty();
  }
}
