package io.stayput.resize.engine;

import io.stayput.control.Lease;
import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.TopicLayout;
import io.stayput.resize.Verification;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.Throttle;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.Writer;
import io.stayput.resize.plan.Application;
import io.stayput.resize.plan.Findings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Shows a topic's recorded layout, and records its first. Only a resize changes it after that. */
final class LayoutRecorder {
  private final Session session;
  private final ControlLog control;
  private final Progress progress;

  LayoutRecorder(Session session, Progress progress) {
    this.session = session;
    this.control = session.control().refresh();
    this.progress = progress;
  }

  TopicLayout show(String name) {
    Topic topic = session.topics().describe(name);
    return describe(topic, control.layout(topic).map(Layout::toString).orElse(""), List.of());
  }

  TopicLayout record(
      String name, Layout given, List<String> applications, Hints hints, boolean execute) {
    Topic topic = session.topics().describe(name);
    Placement placement = Verifier.placement(given, topic);
    Layout layout = given.withPartitions(placement.partitions());
    Findings misplaced =
        session
            .inputs()
            .misplacedBefore(topic, placement, session.topics().endOffsets(List.of(name)));
    List<Topic> topics = new ArrayList<>(List.of(topic));
    topics.addAll(internalTopics(topic, applications, hints));
    refuseChange(topics, layout);
    if (misplaced.count() > 0) {
      throw new Refusal(
          "The records of %s disagree with the layout '%s': it does not put %s there. 'stayput audit' names the layout that wrote them.",
          name, layout, misplaced);
    }
    checkStores(topics, layout, applications, hints);
    control.create(!execute);
    if (execute) {
      try (Writer writer = new Writer(session.connection(), control.name(), Throttle.NONE)) {
        control.refresh();
        refuseChange(topics, layout);
        writer.commit(
            topics.stream()
                .map(each -> new RecordedLayout(each.name(), each.id(), layout).toRecord())
                .toList(),
            Map.of());
      }
    }
    return describe(topic, layout.toString(), topics.stream().skip(1).map(Topic::name).toList());
  }

  private List<Topic> internalTopics(Topic input, List<String> applications, Hints hints) {
    List<String> names = new ArrayList<>();
    for (String id : applications) {
      names.addAll(
          Application.find(id, session.groups().all(), session.topics().names(), hints)
              .internalTopics());
    }
    return session.topics().describe(names).values().stream()
        .filter(topic -> topic.partitions() == input.partitions() && !topic.equals(input))
        .toList();
  }

  /** Repartition topics are purged, so only the stores behind them show how they were placed. */
  private void checkStores(
      List<Topic> topics, Layout layout, List<String> applications, Hints hints) {
    for (String id : applications) {
      Set<String> names = topics.stream().map(Topic::name).collect(Collectors.toSet());
      for (Verification.Check check :
          new Verifier(session, layout, hints, progress).verifyStores(id, names::contains)) {
        if (!check.problem().isEmpty()) {
          throw new Refusal(
              "%s does not fit the layout '%s': %s. If the app places its repartition topics another way,"
                  + " leave out --application-id and record each of them by itself.",
              check.topic(), layout, check.problem());
        }
      }
    }
  }

  private void refuseChange(List<Topic> topics, Layout layout) {
    Journal.read(control)
        .filter(journal -> !journal.finished())
        .ifPresent(
            journal -> {
              throw new Refusal(
                  "A resize is unfinished. Wait for it, or finish it with: %s", journal.command());
            });
    for (Topic topic : topics) {
      Layout recorded = control.layout(topic).orElse(layout);
      if (!recorded.equals(layout)) {
        throw new Refusal(
            "%s has the layout '%s' already. Only a resize changes it: 'stayput resize --to-layout'.",
            topic.name(), recorded);
      }
    }
  }

  private TopicLayout describe(Topic topic, String layout, List<String> alongWith) {
    List<String> producers =
        Liveness.writersOf(control, List.of(topic.name())).stream()
            .map(Lease::name)
            .sorted()
            .toList();
    List<Long> cut =
        control.lastCut(topic).stream()
            .flatMap(last -> IntStream.range(0, topic.partitions()).mapToObj(last::offset))
            .toList();
    return new TopicLayout(topic.name(), layout, topic.partitions(), producers, cut, alongWith);
  }
}
