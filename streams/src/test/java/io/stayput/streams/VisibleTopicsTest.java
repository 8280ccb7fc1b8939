package io.stayput.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.control.ControlView;
import io.stayput.control.Signal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.Test;

class VisibleTopicsTest {
  @Test
  void showsPartitionsWhoseLeaderIsNewOrMissing() {
    Node known = new Node(0, "127.0.0.1", 1);
    Node returned = new Node(1, "127.0.0.1", 2);
    Cluster stale = new Cluster("id", List.of(known), List.of(), Set.of(), Set.of());
    List<Node> replicas = List.of(known, returned);
    TopicDescription orders =
        new TopicDescription(
            "orders",
            false,
            List.of(
                new TopicPartitionInfo(0, returned, replicas, replicas),
                new TopicPartitionInfo(1, null, replicas, List.of())));

    Cluster shown =
        new VisibleTopics(ControlView.EMPTY, Signal.NONE, Map.of()).limit(stale, List.of(orders));

    assertThat(shown.partitionCountForTopic("orders")).isEqualTo(2);
    assertThat(shown.leaderFor(new TopicPartition("orders", 0))).isEqualTo(returned);
  }
}
