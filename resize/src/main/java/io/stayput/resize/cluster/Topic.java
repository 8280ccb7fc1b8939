package io.stayput.resize.cluster;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;

/**
 * A topic as the cluster describes it.
 *
 * @param rights what this client may do with it, or null if the cluster does not say
 */
public record Topic(String name, String id, int partitions, @Nullable Set<AclOperation> rights) {
  public List<TopicPartition> topicPartitions() {
    return IntStream.range(0, partitions).mapToObj(p -> new TopicPartition(name, p)).toList();
  }
}
