package io.stayput.resize.engine;

import io.stayput.resize.ResizeRequest;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.plan.OtherReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Grows inputs, or waits for whatever manages them to, and sees that no reader skips the new
 * partitions.
 */
record InputGrowth(Session session, ResizeRequest request, Run run, List<OtherReader> readers) {
  void grow(List<String> inputs) {
    int count = request.partitions();
    if (request.externalGrow()) {
      run.await(
          "someone to set the partitions to " + count,
          () ->
              session.topics().describe(inputs).values().stream()
                  .filter(topic -> topic.partitions() < count)
                  .map(Topic::name)
                  .toList());
    }
    run.step("Growing " + Names.some(inputs), 0);
    session.topics().grow(inputs, count);
    protectReaders(inputs);
  }

  /**
   * Without an offset, {@code auto.offset.reset=latest} would skip a new partition's first records.
   */
  private void protectReaders(List<String> inputs) {
    Map<String, Map<TopicPartition, OffsetAndMetadata>> offsets = new TreeMap<>();
    Map<String, Set<TopicPartition>> added = new TreeMap<>();
    for (OtherReader reader : readers) {
      Group group = reader.group();
      Map<TopicPartition, OffsetAndMetadata> starts = starts(group, inputs);
      if (reader.unprotected() == null && !starts.isEmpty()) {
        var committed = session.groups().offsets(group.id(), starts.keySet());
        // An offset of 0 may be from a run that ended before it had waited.
        Set<TopicPartition> unread = new HashSet<>(starts.keySet());
        committed.forEach(
            (partition, commit) -> {
              starts.remove(partition);
              if (commit.offset() > 0) {
                unread.remove(partition);
              }
            });
        offsets.put(group.id(), starts);
        if (!unread.isEmpty()) {
          added.put(group.id(), unread);
        }
      }
    }
    if (!offsets.isEmpty()) {
      run.writer().commit(List.of(), offsets);
    }
    // Otherwise the producers run on, and fill the new partitions whenever they notice them.
    if (run.journal().live() || !run.journal().scope().sources().isEmpty()) {
      Set<String> wrapped =
          readers.stream()
              .filter(OtherReader::wrapped)
              .map(reader -> reader.group().id())
              .collect(Collectors.toSet());
      new LateLookUps(session, run, added, wrapped).await();
    }
  }

  private Map<TopicPartition, OffsetAndMetadata> starts(Group group, List<String> inputs) {
    Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
    int first = run.journal().scope().layout().fromCount();
    for (String input : inputs.stream().filter(group.topics()::contains).toList()) {
      for (int number = first; number < request.partitions(); number++) {
        starts.put(new TopicPartition(input, number), new OffsetAndMetadata(0));
      }
    }
    return starts;
  }
}
