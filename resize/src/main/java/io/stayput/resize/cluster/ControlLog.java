package io.stayput.resize.cluster;

import static java.util.Objects.requireNonNull;

import io.stayput.control.ControlRecord;
import io.stayput.control.Cut;
import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;

/** The control topic, as the latest record of each key. Not thread-safe. */
public final class ControlLog implements AutoCloseable {
  /** Small segments let compaction keep the log short, since every client reads all of it. */
  private static final Map<String, String> CONFIG =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG,
          TopicConfig.CLEANUP_POLICY_COMPACT,
          TopicConfig.SEGMENT_MS_CONFIG,
          "600000");

  private final Connection connection;
  private final Topics topics;
  private final String name;
  private final LogReader reader;
  private final NavigableMap<String, ControlRecord> records = new TreeMap<>();
  private boolean exists;
  private long nextOffset;

  public ControlLog(Connection connection, String name) {
    this.connection = connection;
    this.topics = new Topics(connection);
    this.name = name;
    this.reader =
        new LogReader(
            connection, IsolationLevel.READ_COMMITTED, Throttle.NONE, Duration.ofMinutes(1));
  }

  public String name() {
    return name;
  }

  /** Reads to the end of the topic, if it exists. */
  public ControlLog refresh() {
    if (exists()) {
      TopicPartition partition = new TopicPartition(name, 0);
      long end = requireNonNull(topics.endOffsets(List.of(name)).get(partition));
      reader.read(
          List.of(new LogReader.Range(partition, nextOffset, end, this::apply)), Progress.NONE);
      nextOffset = end;
    }
    return this;
  }

  private void apply(ConsumerRecord<byte[], byte[]> stored) {
    ControlRecord record = ControlRecord.of(stored);
    records.compute(record.key(), (key, old) -> record.isRemoval() ? null : record);
  }

  public boolean exists() {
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

  /** Creates the topic unless it exists, or with {@code validateOnly} checks that it could. */
  public void create(boolean validateOnly) {
    if (exists()) {
      return;
    }
    NewTopic topic =
        new NewTopic(name, 1, (short) Math.min(3, connection.brokers())).configs(CONFIG);
    try {
      Calls.get(
          connection
              .admin()
              .createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(validateOnly))
              .all());
    } catch (TopicExistsException raced) {
      // Another run made it.
    } catch (ApiException e) {
      throw new Refusal(
          "Cannot create control topic %s: %s Have it made with one partition and"
              + " cleanup.policy=compact, or name another with --control-topic.",
          name, e.getMessage());
    }
    if (!validateOnly) {
      topics.awaitLeaders(List.of(name), 1);
      // The rights on a topic only show once it exists.
      refresh();
      Set<AclOperation> rights = topics.describe(name).rights();
      if (rights != null && !rights.containsAll(Set.of(AclOperation.READ, AclOperation.WRITE))) {
        throw new TopicAuthorizationException("Read and Write on topic " + name + ".");
      }
    }
  }

  public Optional<ControlRecord> get(String key) {
    return Optional.ofNullable(records.get(key));
  }

  /** The topic's recorded layout, unless that was for an earlier topic of the same name. */
  public Optional<Layout> layout(Topic topic) {
    return get(RecordedLayout.key(topic.name()))
        .map(RecordedLayout::of)
        .filter(recorded -> recorded.topicId().equals(topic.id()))
        .map(RecordedLayout::layout);
  }

  public Optional<Cut> lastCut(Topic topic) {
    String prefix = Cut.prefix(topic.name());
    return records.subMap(prefix, prefix + Character.MAX_VALUE).values().stream()
        .map(Cut::of)
        .filter(cut -> cut.topicId().equals(topic.id()))
        .max(Comparator.comparingLong(Cut::resize));
  }

  @Override
  public void close() {
    reader.close();
  }
}
