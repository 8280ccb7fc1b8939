package io.stayput.resize.engine;

import static java.util.Objects.requireNonNull;

import io.stayput.control.Reroute;
import io.stayput.control.Signal;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.Rerouted;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.cluster.LogReader;
import io.stayput.resize.cluster.Throttle;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.Writer;
import io.stayput.resize.plan.Application;
import io.stayput.resize.plan.Findings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Sends misplaced records to the partitions that own their keys. The copies and the note that has
 * apps skip the originals are one transaction for each stretch, so a run can be repeated.
 */
final class Rerouter {

  private final Session session;
  private final ControlLog control;
  private final Progress progress;

  Rerouter(Session session, Progress progress) {
    this.session = session;
    this.control = session.control().refresh();
    this.progress = progress;
  }

  Rerouted reroute(
      String name, List<String> applications, @Nullable Layout given, boolean execute) {
    Topic topic = session.topics().describe(name);
    if (!control.exists()) {
      throw new Refusal(
          "Control topic %s does not exist, so no app follows it. Check --control-topic.",
          control.name());
    }
    Layout layout = layout(topic, applications, given);
    try (Writer writer =
        execute ? new Writer(session.connection(), control.name(), Throttle.NONE) : null) {
      control.refresh();
      Map<TopicPartition, Long> ends = session.topics().endOffsets(List.of(name));
      Map<TopicPartition, Long> starts = starts(topic, applications, ends);
      progress.step("Reading " + name, LogReader.offsets(starts, ends));
      Signal signal = control.view().signal();
      // The apps judge records before an unfinished resize's cut by the layout before it.
      Map<TopicPartition, Long> cuts = signal.isFinished() ? Map.of() : signal.cut();
      Layout before =
          Objects.requireNonNullElse(signal.isFinished() ? null : signal.from(name), layout);
      Placement owners = session.keys().bind(Verifier.placement(layout, topic), name);
      Placement earlier = session.inputs().placement(before, name);

      // Reading all partitions at once saves a round trip for each that needs nothing.
      Set<TopicPartition> affected = ConcurrentHashMap.newKeySet();
      Map<TopicPartition, Stretches> stretches = new ConcurrentHashMap<>();
      Findings found =
          session
              .inputs()
              .scan(
                  starts,
                  ends,
                  record -> {
                    TopicPartition partition = new TopicPartition(name, record.partition());
                    stretches.computeIfAbsent(partition, first -> new Stretches()).note(record);
                    boolean misplaced =
                        Reroute.isMisplaced(
                            record,
                            record.offset() < cuts.getOrDefault(partition, 0L) ? earlier : owners);
                    if (misplaced) {
                      affected.add(partition);
                    }
                    return misplaced;
                  },
                  progress);
      if (writer != null && !affected.isEmpty()) {
        progress.step("Sending the copies", found.count());
        for (TopicPartition partition : affected) {
          long cut = cuts.getOrDefault(partition, 0L);
          long end = requireNonNull(ends.get(partition));
          long start = requireNonNull(starts.get(partition));
          while (start < end) {
            long stop =
                Math.min(
                    requireNonNull(stretches.get(partition)).endAfter(start),
                    start < cut ? cut : end);
            send(
                topic,
                new LogReader.Range(partition, start, stop, record -> {}),
                start < cut ? before : layout,
                owners,
                writer);
            start = stop;
          }
        }
      }
      return new Rerouted(name, layout.toString(), found.count(), found.toString(), execute);
    }
  }

  private void send(
      Topic topic, LogReader.Range stretch, Layout meant, Placement owners, Writer writer) {
    TopicPartition partition = stretch.partition();
    Placement placement = session.inputs().placement(meant, topic.name());
    Findings misplaced =
        session
            .inputs()
            .scan(
                Map.of(partition, stretch.start()),
                Map.of(partition, stretch.end()),
                record -> {
                  if (!Reroute.isMisplaced(record, placement)) {
                    return false;
                  }
                  int owner =
                      record.key() == null
                          ? record.partition() % owners.partitions()
                          : owners.partition(record.key());
                  writer.send(
                      new ProducerRecord<>(
                          topic.name(),
                          owner,
                          Math.max(record.timestamp(), 0),
                          record.key(),
                          record.value(),
                          record.headers()));
                  return true;
                },
                Progress.NONE);
    progress.advance(misplaced.count());
    if (misplaced.count() > 0) {
      writer.commit(
          List.of(
              new Reroute(partition, topic.id(), stretch.start(), stretch.end(), meant).toRecord()),
          Map.of());
    }
  }

  /** Where the slowest of the apps would go on, but not in the history before the last resize. */
  private Map<TopicPartition, Long> starts(
      Topic topic, List<String> applications, Map<TopicPartition, Long> ends) {
    Map<String, Group> groups = session.groups().all();
    Map<TopicPartition, Long> starts = new HashMap<>();
    for (String id : applications) {
      Application.find(id, groups, session.topics().names(), Hints.NONE);
      session
          .inputs()
          .positions(session.groups().offsets(id), ends)
          .forEach((partition, position) -> starts.merge(partition, position, Math::min));
    }
    Signal signal = control.view().signal();
    control.view().cuts(topic.name(), topic.id()).stream()
        .filter(cut -> signal.isFinished() || cut.resize() != signal.resize())
        .forEach(
            cut ->
                starts.replaceAll(
                    (partition, start) -> Math.max(start, cut.offset(partition.partition()))));
    return starts;
  }

  private Layout layout(Topic topic, List<String> applications, @Nullable Layout given) {
    Optional<Layout> recorded = control.layout(topic);
    if (recorded.isPresent()) {
      return recorded.get();
    }
    if (given == null) {
      throw new Refusal(
          "%s has no recorded layout. Give the one in the app's config with --layout.",
          topic.name());
    }
    int count =
        applications.stream()
            .flatMap(id -> control.view().counts(id).stream())
            .map(counts -> counts.counts().getOrDefault(topic.name(), topic.partitions()))
            .findFirst()
            .orElse(topic.partitions());
    return given.partitions().isPresent() ? given : given.withPartitions(count);
  }
}
