package io.stayput.resize.cluster;

import static java.util.Objects.requireNonNull;

import io.stayput.control.ControlRecord;
import io.stayput.control.ControlView;
import io.stayput.control.Cut;
import io.stayput.control.Lease;
import io.stayput.placement.Layout;
import io.stayput.resize.Refusal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The control topic, as the latest record of each key. Not thread-safe. */
public final class ControlLog implements AutoCloseable {
  private static final int FETCH_WAIT_MILLIS = 50;
  private static final Duration READ_LIMIT = Duration.ofMinutes(1);

  private final Connection connection;
  private final Topics topics;
  private final String name;
  private final ControlTopic topic;
  private final Map<String, Long> readAt = new HashMap<>();
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;
  private ControlView view = ControlView.EMPTY;
  private final NavigableMap<String, ControlRecord> records = new TreeMap<>();

  public ControlLog(Connection connection, String name) {
    this.connection = connection;
    this.topics = new Topics(connection);
    this.name = name;
    this.topic = new ControlTopic(connection, name);
  }

  public String name() {
    return name;
  }

  /** Reads to the end of the topic, if it exists. */
  public ControlLog refresh() {
    if (exists()) {
      TopicPartition partition = new TopicPartition(name, 0);
      long end = topics.endOffset(partition);
      long deadline = System.nanoTime() + READ_LIMIT.toNanos();
      while (end > 0 && consumer().position(partition) < end) {
        if (System.nanoTime() - deadline > 0) {
          throw new Refusal(
              "Control topic %s could not be read to its end in a minute. Check its brokers.",
              name);
        }
        // The last offset may be a transaction marker, for which no poll returns early.
        awaitNews(Duration.ofMillis(2));
      }
    }
    return this;
  }

  /** Reads what has arrived, waiting at most this long for anything to. */
  public void awaitNews(Duration limit) {
    for (ConsumerRecord<byte[], byte[]> stored : consumer().poll(limit)) {
      ControlRecord record = ControlRecord.of(stored);
      view = view.after(record);
      records.compute(record.key(), (key, old) -> record.isRemoval() ? null : record);
      readAt.put(record.key(), System.nanoTime());
    }
  }

  private KafkaConsumer<byte[], byte[]> consumer() {
    if (consumer == null) {
      consumer = connection.consumer(IsolationLevel.READ_COMMITTED, FETCH_WAIT_MILLIS);
      TopicPartition partition = new TopicPartition(name, 0);
      consumer.assign(List.of(partition));
      consumer.seek(partition, 0);
    }
    return consumer;
  }

  public ControlView view() {
    return view;
  }

  /** The records whose keys start with {@code prefix}. */
  public List<ControlRecord> under(String prefix) {
    return List.copyOf(records.subMap(prefix, prefix + Character.MAX_VALUE).values());
  }

  public Stream<Lease> leases() {
    return under(Lease.PREFIX).stream().map(Lease::of);
  }

  /** How long ago this process read the key's latest record, which no other clock can falsify. */
  public Duration sinceRead(String key) {
    return Duration.ofNanos(System.nanoTime() - requireNonNull(readAt.get(key)));
  }

  public ControlTopic topic() {
    return topic;
  }

  public boolean exists() {
    return topic.exists();
  }

  /** Creates the topic unless it exists, or with {@code validateOnly} checks that it could. */
  public void create(boolean validateOnly) {
    if (!exists()) {
      topic.create(validateOnly);
      refresh();
    }
  }

  public Optional<ControlRecord> get(String key) {
    return Optional.ofNullable(records.get(key));
  }

  /** The topic's recorded layout, unless that was for an earlier topic of the same name. */
  public Optional<Layout> layout(Topic topic) {
    return Optional.ofNullable(view.layout(topic.name(), topic.id()));
  }

  public Optional<Cut> lastCut(Topic topic) {
    return view.cuts(topic.name(), topic.id()).stream().reduce((earlier, later) -> later);
  }

  @Override
  public void close() {
    if (consumer != null) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
