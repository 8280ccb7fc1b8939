package io.stayput.app.measure;

import static io.stayput.app.measure.Demo.APPLICATION_ID;
import static io.stayput.app.measure.Demo.INPUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.stayput.resize.Progress;
import io.stayput.resize.cluster.Connection;
import io.stayput.resize.cluster.Groups;
import io.stayput.resize.cluster.LogReader;
import io.stayput.resize.cluster.Throttle;
import io.stayput.resize.cluster.Topics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What the cluster shows of the demo's app: its commits, and its stores' changelogs. */
final class DemoState {
  private final Connection connection;
  private final Traffic traffic;
  private final Topics topics;
  private final Groups groups;

  private record Place(int partition, String key) {}

  DemoState(Connection connection, Traffic traffic) {
    this.connection = connection;
    this.traffic = traffic;
    this.topics = new Topics(connection);
    this.groups = new Groups(connection);
  }

  boolean hasInput() {
    return topics.names().contains(INPUT);
  }

  long committedEvents() {
    return groups.offsets(APPLICATION_ID).entrySet().stream()
        .filter(commit -> commit.getKey().topic().equals(INPUT))
        .mapToLong(commit -> commit.getValue().offset())
        .sum();
  }

  /** In this order: committing the input is what completes the repartition topic. */
  boolean isCaughtUp() {
    return hasCommitted(INPUT) && hasCommitted(CountingTopology.repartitionTopic(APPLICATION_ID));
  }

  private boolean hasCommitted(String topic) {
    Map<TopicPartition, OffsetAndMetadata> commits = groups.offsets(APPLICATION_ID);
    return topics.endOffsets(List.of(topic)).entrySet().stream()
        .allMatch(
            end ->
                commits.getOrDefault(end.getKey(), new OffsetAndMetadata(0)).offset()
                    >= end.getValue());
  }

  /** Sums the input afresh, and holds both stores against that. */
  Demo.Result compare() {
    Map<String, Long> totals = new ConcurrentHashMap<>();
    read(INPUT, event -> totals.merge(key(event), count(event), Long::sum));
    StoreCheck keys = check(CountingTopology.KEY_STORE, totals);
    StoreCheck byGroup = check(CountingTopology.GROUP_STORE, traffic.groupTotals(totals));
    return new Demo.Result(
        committedEvents(),
        keys.checkedKeys() + byGroup.checkedKeys(),
        keys.wrongKeys() + byGroup.wrongKeys());
  }

  private StoreCheck check(String store, Map<String, Long> expected) {
    String changelog = APPLICATION_ID + "-" + store + "-changelog";
    Map<Place, Long> latest = new ConcurrentHashMap<>();
    read(
        changelog,
        change ->
            latest.compute(
                new Place(change.partition(), key(change)),
                (place, earlier) -> change.value() == null ? null : count(change)));
    StoreCheck check = new StoreCheck(expected, topics.describe(changelog).partitions());
    latest.forEach((place, count) -> check.found(place.partition(), place.key(), count));
    return check;
  }

  private void read(String topic, LogReader.Sink sink) {
    try (LogReader reader =
        new LogReader(
            connection, IsolationLevel.READ_COMMITTED, Throttle.NONE, Duration.ofMinutes(1))) {
      reader.read(
          topics.endOffsets(List.of(topic)).entrySet().stream()
              .map(end -> new LogReader.Range(end.getKey(), 0, end.getValue(), sink))
              .toList(),
          Progress.NONE);
    }
  }

  private static String key(ConsumerRecord<byte[], byte[]> record) {
    return new String(record.key(), UTF_8);
  }

  private static long count(ConsumerRecord<byte[], byte[]> record) {
    return ByteBuffer.wrap(record.value()).getLong();
  }
}
