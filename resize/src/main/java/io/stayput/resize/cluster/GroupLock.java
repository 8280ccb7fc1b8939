package io.stayput.resize.cluster;

import io.stayput.resize.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.Utils;

/**
 * Keeps stopped apps from starting, by sitting in their groups with a protocol that they do not
 * speak. The member is static, so it outlasts a killed run by its session time-out.
 */
public final class GroupLock implements AutoCloseable {
  private static final String NAME = "stayput-resize";

  /** Longest first: a broker refuses more than its {@code group.max.session.timeout.ms}. */
  private static final List<Duration> SESSIONS =
      List.of(Duration.ofMinutes(30), Duration.ofMinutes(5), Duration.ofSeconds(45));

  private final Connection connection;
  private final List<KafkaConsumer<byte[], byte[]>> members = new ArrayList<>();

  public GroupLock(Connection connection) {
    this.connection = connection;
  }

  /** Locks a group. Subscribing to its {@code topics} keeps their offsets from expiring. */
  public void lock(String group, Collection<String> topics, Duration timeout) {
    for (Duration session : SESSIONS) {
      try {
        join(member(group, session), group, topics, timeout);
        return;
      } catch (InconsistentGroupProtocolException e) {
        throw new Refusal("%s is running. Stop it, and run the same command again.", group);
      } catch (InvalidSessionTimeoutException tooLong) {
        // The next one is shorter.
      }
    }
    throw new Refusal(
        "Cannot keep %s from starting: the broker allows no session of 45 s. Raise its"
            + " group.max.session.timeout.ms.",
        group);
  }

  private KafkaConsumer<byte[], byte[]> member(String group, Duration session) {
    Map<String, Object> config = connection.settings();
    config.put(ConsumerConfig.GROUP_ID_CONFIG, group);
    config.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
    config.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, NAME);
    config.put(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, List.of(NoPartitions.class));
    config.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, (int) session.toMillis());
    config.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, Integer.MAX_VALUE);
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    KafkaConsumer<byte[], byte[]> member =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    members.add(member);
    return member;
  }

  private static void join(
      KafkaConsumer<byte[], byte[]> member,
      String group,
      Collection<String> topics,
      Duration timeout) {
    member.subscribe(topics);
    long deadline = System.nanoTime() + timeout.toNanos();
    while (member.groupMetadata().generationId() < 0) {
      if (System.nanoTime() - deadline > 0) {
        throw new Refusal(
            "Could not join group %s within %d s, to keep it from starting. Check its coordinator,"
                + " and run the same command again.",
            group, timeout.toSeconds());
      }
      member.poll(Duration.ofMillis(10));
    }
  }

  /** Lets the groups start again, whichever run locked them. */
  public void unlock(Collection<String> groups) {
    close();
    var lock = new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove(NAME)));
    for (String group : groups.stream().filter(new Groups(connection)::isLocked).toList()) {
      try {
        Calls.get(connection.admin().removeMembersFromConsumerGroup(group, lock).all());
      } catch (UnknownMemberIdException gone) {
        // Its session has just ended, or the client repeated a request that had taken effect.
      }
    }
  }

  static boolean isLock(Collection<MemberDescription> members) {
    return !members.isEmpty()
        && members.stream().allMatch(member -> member.groupInstanceId().equals(Optional.of(NAME)));
  }

  /** Leaves the groups locked until their sessions end. */
  @Override
  public void close() {
    members.forEach(
        member ->
            Utils.closeQuietly(() -> member.close(CloseOptions.timeout(Duration.ZERO)), NAME));
    members.clear();
  }

  /** The lock's protocol. Public because Kafka instantiates it. */
  public static final class NoPartitions implements ConsumerPartitionAssignor {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public GroupAssignment assign(Cluster metadata, GroupSubscription group) {
      Map<String, Assignment> nothing = new HashMap<>();
      group.groupSubscription().keySet().forEach(id -> nothing.put(id, new Assignment(List.of())));
      return new GroupAssignment(nothing);
    }
  }
}
