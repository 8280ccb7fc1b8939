package io.stayput.resize.cluster;

import io.stayput.resize.Refusal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Lists all of a cluster's groups, or refuses. */
/*
 * Kafka asks each live broker for the groups that it coordinates now, and reports no error for a
 * partition of the offsets topic that has no leader or is between two. So a made-up group in each
 * partition must answer first, and a second listing covers a move during the first.
 */
record GroupListings(Connection connection) {
  private static final String OFFSETS_TOPIC = "__consumer_offsets";

  /** Within the one prefix on which a trial needs rights. A real resize may describe any group. */
  private static final String PROBE = "stayput-measure-probe-";

  /** For an offsets topic that may not be described: four times Kafka's default. */
  private static final int ASSUMED_PARTITIONS = 200;

  /** A listing would wait out its whole time-out for a broker that has just gone. */
  private static final int ATTEMPT_MILLIS = 10_000;

  Collection<GroupListing> all() {
    if (!connection.mayDescribeCluster()) {
      throw new ClusterAuthorizationException(
          "Describe on the cluster, to find every group that reads a topic.");
    }
    Map<String, GroupListing> groups = new HashMap<>();
    ListGroupsOptions attempt = new ListGroupsOptions().timeoutMs(ATTEMPT_MILLIS);
    try {
      Map<String, ListConsumerGroupOffsetsSpec> probes = probes(offsetsPartitions());
      for (int pass = 0; pass < 2; pass++) {
        Calls.get(connection.admin().listConsumerGroupOffsets(probes).all());
        Calls.retrying(() -> Calls.get(connection.admin().listGroups(attempt).all()))
            .forEach(group -> groups.put(group.groupId(), group));
      }
    } catch (GroupAuthorizationException e) {
      throw new GroupAuthorizationException("Describe on group *, to see what each group reads.");
    } catch (RetriableException e) {
      throw new Refusal(
          "Some groups cannot be listed, because their coordinator does not answer, and one of them"
              + " may read these topics. Once every partition of %s has a leader, run the same"
              + " command again.",
          OFFSETS_TOPIC);
    }
    return groups.values();
  }

  private int offsetsPartitions() {
    try {
      Topic topic = new Topics(connection).find(List.of(OFFSETS_TOPIC)).get(OFFSETS_TOPIC);
      return topic == null ? 0 : topic.partitions();
    } catch (TopicAuthorizationException e) {
      return ASSUMED_PARTITIONS;
    }
  }

  /**
   * A group's partition is its id's hash code modulo the count, and these codes are consecutive.
   */
  private static Map<String, ListConsumerGroupOffsetsSpec> probes(int count) {
    Map<String, ListConsumerGroupOffsetsSpec> probes = new HashMap<>();
    for (int i = 0; i < count; i++) {
      probes.put(
          PROBE + (char) ('A' + i / 31) + (char) ('A' + i % 31),
          new ListConsumerGroupOffsetsSpec());
    }
    return probes;
  }
}
