package io.stayput.app.broker;

import io.stayput.resize.cluster.Calls;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/**
 * Topic changes that return only once every partition's leader serves it. The controller answers
 * earlier, and a first write in that gap costs a retry or lands by a stale partition count.
 */
public final class Topics {
  private final Admin admin;

  public Topics(Admin admin) {
    this.admin = admin;
  }

  /** Creates a topic with the cluster's default replication factor. */
  public void create(String topic, int partitions, Map<String, String> configs) {
    NewTopic newTopic = new NewTopic(topic, Optional.of(partitions), Optional.empty());
    Calls.get(admin.createTopics(List.of(newTopic.configs(configs))).all());
    endOffsets(topic, partitions);
  }

  /** Adds partitions and does nothing else, as {@code kafka-topics --alter} would. */
  public void grow(String topic, int partitions) {
    Calls.get(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
    endOffsets(topic, partitions);
  }

  /** The end offset of each of the first partitions, waiting for those that are still new. */
  public long[] endOffsets(String topic, int partitions) {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    for (int partition = 0; partition < partitions; partition++) {
      latest.put(new TopicPartition(topic, partition), OffsetSpec.latest());
    }
    long[] offsets = new long[partitions];
    Calls.retrying(() -> Calls.get(admin.listOffsets(latest).all()))
        .forEach((partition, end) -> offsets[partition.partition()] = end.offset());
    return offsets;
  }
}
