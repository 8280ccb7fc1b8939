package io.stayput.resize.cluster;

import static java.util.Objects.requireNonNull;

import io.stayput.resize.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Makes the control topic, and checks the settings of one that exists. Not thread-safe. */
public final class ControlTopic {
  private static final int REPLICAS = 3;
  private static final int RECORD_BYTES = 8 << 20;

  /** Every client reads all of it: small segments keep it short, and none needs a codec for it. */
  private static final Map<String, String> CONFIG =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT,
          TopicConfig.COMPRESSION_TYPE_CONFIG, "uncompressed",
          TopicConfig.SEGMENT_MS_CONFIG, "600000",
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(RECORD_BYTES),
          TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");

  private final Connection connection;
  private final Topics topics;
  private final String name;
  private boolean exists;

  ControlTopic(Connection connection, String name) {
    this.connection = connection;
    this.topics = new Topics(connection);
    this.name = name;
  }

  boolean exists() {
    Topic topic = exists ? null : topics.find(List.of(name)).get(name);
    if (topic != null) {
      TopicSettings settings = requireNonNull(topics.settings(List.of(name)).get(name));
      if (topic.partitions() != 1 || !settings.compacted() || settings.expires()) {
        throw new Refusal(
            "Control topic %s must have one partition and cleanup.policy=compact. Make it so, or"
                + " name another with --control-topic.",
            name);
      }
      exists = true;
    }
    return exists;
  }

  /** Refuses a topic that could lose a cut, or not take a record of this size. */
  public void checkFitsResize(long recordBytes) {
    long limit = RECORD_BYTES;
    if (exists()) {
      Config config = requireNonNull(topics.configs(List.of(name)).get(name));
      limit = Long.parseLong(config.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value());
      if (Boolean.parseBoolean(
          config.get(TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG).value())) {
        throw new Refusal(
            "Control topic %s could lose records when a broker fails, and clients would then disagree"
                + " about a layout. Set its unclean.leader.election.enable to false.",
            name);
      }
    }
    if (recordBytes > limit) {
      throw new Refusal(
          "This resize may write control records of %d bytes, and %s takes %d. Give that topic a"
              + " higher max.message.bytes, or resize fewer topics at once.",
          recordBytes, name, limit);
    }
  }

  void create(boolean validateOnly) {
    try {
      create(REPLICAS, validateOnly);
    } catch (TopicExistsException raced) {
      // Another run made it, or a request of this one that seemed to have timed out.
    } catch (ApiException e) {
      throw new Refusal(
          "Cannot create control topic %s: %s Have it made with one partition and"
              + " cleanup.policy=compact, or name another with --control-topic.",
          name, e.getMessage());
    }
    if (!validateOnly) {
      // The rights on a topic only show once it exists.
      Set<AclOperation> rights = Calls.retrying(this::described).rights();
      if (rights != null && !rights.containsAll(Set.of(AclOperation.READ, AclOperation.WRITE))) {
        throw new TopicAuthorizationException("Read and Write on topic " + name + ".");
      }
    }
  }

  /** Only the controller knows how many brokers there are: clients do not see one that is down. */
  private void create(int replicas, boolean validateOnly) {
    Map<String, String> config = new HashMap<>(CONFIG);
    if (replicas == REPLICAS) {
      config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, "2");
    }
    List<NewTopic> topic = List.of(new NewTopic(name, 1, (short) replicas).configs(config));
    CreateTopicsOptions options = new CreateTopicsOptions().validateOnly(validateOnly);
    try {
      Calls.retrying(() -> Calls.get(connection.admin().createTopics(topic, options).all()));
    } catch (InvalidReplicationFactorException e) {
      if (replicas == 1) {
        throw e;
      }
      create(replicas - 1, validateOnly);
    }
  }

  /** Each call may reach another broker, which has yet to hear of the topic. */
  private Topic described() {
    Topic topic = exists() ? topics.find(List.of(name)).get(name) : null;
    if (topic == null) {
      throw new UnknownTopicOrPartitionException("Control topic " + name + " did not appear.");
    }
    return topic;
  }
}
