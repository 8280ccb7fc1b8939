package io.stayput.resize.engine;

import io.stayput.resize.ResizeRequest;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.plan.OtherReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Grows inputs, or waits for whatever manages them to, and sees that no reader skips the new
 * partitions.
 */
record InputGrowth(Session session, ResizeRequest request, Run run, List<OtherReader> readers) {
  /** How long a member gets to look up the end of a partition that it has just been given. */
  private static final Duration LOOK_UP = Duration.ofSeconds(5);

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
    for (OtherReader reader : readers) {
      if (reader.unprotected() == null) {
        Set<TopicPartition> committed = session.groups().offsets(reader.group().id()).keySet();
        Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
        inputs.stream()
            .filter(reader.group().topics()::contains)
            .flatMap(
                input ->
                    IntStream.range(
                            run.journal().scope().layout().fromCount(), request.partitions())
                        .mapToObj(number -> new TopicPartition(input, number)))
            .filter(partition -> !committed.contains(partition))
            .forEach(partition -> starts.put(partition, new OffsetAndMetadata(0)));
        offsets.put(reader.group().id(), starts);
      }
    }
    if (!offsets.isEmpty()) {
      run.writer().commit(List.of(), offsets);
    }
    // A member that came before the commit goes by "latest", which is harmless only until the cut.
    if (run.journal().live()
        && readers.stream()
            .map(OtherReader::group)
            .anyMatch(group -> mayHaveMissed(group, offsets))) {
      run.step("Giving running groups time to find the new partitions empty", 0);
      Calls.sleep(LOOK_UP);
    }
  }

  private boolean mayHaveMissed(
      Group group, Map<String, Map<TopicPartition, OffsetAndMetadata>> committed) {
    Set<TopicPartition> added = committed.getOrDefault(group.id(), Map.of()).keySet();
    return !added.isEmpty() && session.groups().mayHaveAny(group, added);
  }
}
