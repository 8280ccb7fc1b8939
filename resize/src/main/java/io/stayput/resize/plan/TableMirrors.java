package io.stayput.resize.plan;

import io.stayput.resize.Refusal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Tells whether an app keeps a changelog of a compacted input. If it does not, the input may be a
 * source table's only log, and growing it would lose the moved keys without any error. A changelog
 * counts as the input's if it holds the last record of each of the input's partitions.
 */
public final class TableMirrors {
  private final Map<String, Set<Sample>> samplesByInput = new TreeMap<>();
  private final Set<Sample> samples = new HashSet<>();
  private final Map<String, Set<Sample>> foundByChangelog = new ConcurrentHashMap<>();
  private final List<Application> apps;

  private record Sample(ByteBuffer key, ByteBuffer value) {
    Sample(ConsumerRecord<byte[], byte[]> record) {
      this(ByteBuffer.wrap(record.key()), ByteBuffer.wrap(record.value()));
    }
  }

  /** Samples {@code compactedInputs}, up to where the apps that gave no topology have read them. */
  public TableMirrors(
      List<Application> apps, Collection<String> compactedInputs, InputCheck check) {
    this.apps = apps.stream().filter(app -> app.topology().isEmpty()).toList();
    for (String input : compactedInputs) {
      Map<TopicPartition, Long> read = new HashMap<>();
      this.apps.forEach(
          app ->
              app.group()
                  .offsets()
                  .forEach(
                      (partition, commit) -> {
                        if (partition.topic().equals(input)) {
                          read.merge(partition, commit.offset(), Math::min);
                        }
                      }));
      Set<Sample> last =
          check.lastRecords(read).stream().map(Sample::new).collect(Collectors.toSet());
      samplesByInput.put(input, last);
      samples.addAll(last);
    }
  }

  /** Takes each changelog record, on any thread. */
  public void observe(String changelog, ConsumerRecord<byte[], byte[]> record) {
    if (!samples.isEmpty() && record.key() != null && record.value() != null) {
      Sample sample = new Sample(record);
      if (samples.contains(sample)) {
        foundByChangelog
            .computeIfAbsent(changelog, topic -> ConcurrentHashMap.newKeySet())
            .add(sample);
      }
    }
  }

  public void refuseUnmirrored() {
    samplesByInput.forEach(
        (input, last) -> {
          for (Application app : apps) {
            if (app.inputs().contains(input)
                && !last.isEmpty()
                && app.changelogs().stream()
                    .noneMatch(
                        topic ->
                            foundByChangelog.getOrDefault(topic, Set.of()).containsAll(last))) {
              throw new Refusal(
                  "%s is compacted, and no changelog of %s holds its records. If the app reads it as"
                      + " a table without a changelog, add --move-records. If not, show it with"
                      + " --topology FILE, the output of Topology.describe().",
                  input, app.id());
            }
          }
        });
  }
}
