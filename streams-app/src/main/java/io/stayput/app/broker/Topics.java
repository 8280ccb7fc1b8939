package io.stayput.app.broker;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Topic changes that return only once every partition's leader serves it. The controller answers
 * earlier, and a first write in that gap costs a retry or lands by a stale partition count.
 */
public final class Topics {
  private static final Duration LEADER_TIMEOUT = Duration.ofSeconds(60);

  private final Admin admin;

  public Topics(Admin admin) {
    this.admin = admin;
  }

  /** Creates a topic with the cluster's default replication factor. */
  public void create(String topic, int partitions, Map<String, String> configs) {
    NewTopic newTopic = new NewTopic(topic, Optional.of(partitions), Optional.empty());
    await(admin.createTopics(List.of(newTopic.configs(configs))).all());
    endOffsets(topic, partitions);
  }

  /** Adds partitions and does nothing else, as {@code kafka-topics --alter} would. */
  public void grow(String topic, int partitions) {
    await(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
    endOffsets(topic, partitions);
  }

  /** The end offset of each of the first partitions, waiting for those that are still new. */
  public long[] endOffsets(String topic, int partitions) {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    for (int partition = 0; partition < partitions; partition++) {
      latest.put(new TopicPartition(topic, partition), OffsetSpec.latest());
    }
    long deadline = System.nanoTime() + LEADER_TIMEOUT.toNanos();
    while (true) {
      try {
        long[] offsets = new long[partitions];
        await(admin.listOffsets(latest).all())
            .forEach((partition, end) -> offsets[partition.partition()] = end.offset());
        return offsets;
      } catch (RetriableException e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        pause();
      }
    }
  }

  /** The result of an admin call, or the exception that Kafka failed it with. */
  public static <T> T await(KafkaFuture<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
    }
  }

  /** Sleeps for the short time between two looks at a cluster. */
  public static void pause() {
    try {
      Thread.sleep(10);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
