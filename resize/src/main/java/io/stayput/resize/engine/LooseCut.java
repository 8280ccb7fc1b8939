package io.stayput.resize.engine;

import io.stayput.placement.Layout;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.StoreMove;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.TopicSettings;
import io.stayput.resize.plan.Change;
import io.stayput.resize.plan.Scope;
import io.stayput.resize.store.StoreKind;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * The rules for a live resize whose producers have the layout in their own config. They switch when
 * they notice the new count, so the only cut is "the old partitions, and none of the new ones".
 */
final class LooseCut {
  private final Session session;
  private final ResizeRequest request;
  private final Scope scope;

  LooseCut(Session session, ResizeRequest request, Scope scope) {
    this.session = session;
    this.request = request;
    this.scope = scope;
  }

  /** Refuses a change that moves keys between partitions that are in use. */
  void checkLayout() {
    Change change = scope.layout();
    Layout from = change.fromLayout();
    if (!from.isConsistent()
        || change.toCount() <= change.fromCount()
        || !from.withPartitions(change.toCount()).equals(change.toLayout())) {
      throw new Refusal(
          "Producers with the layout in their config can only follow growth under one consistent layout,"
              + " not '%s' to '%s'. Give the producers and the app stayput.layout=cluster, or stop them.",
          change.from(), change.to());
    }
    for (Topic topic : session.topics().describe(scope.inputs()).values()) {
      if (topic.partitions() > change.toCount()
          || everUsed(session.control(), topic, change) > change.fromCount()) {
        throw new Refusal(
            "Producers that follow the count of %s would use all of its %d partitions, or ones that hold"
                + " older records. Resize to that count with the producers stopped.",
            topic.name(), topic.partitions());
      }
    }
  }

  /** A moved key's records wait for the cut, and are that much late when they are processed. */
  void checkGrace(Stores stores, List<StoreMove> moves) {
    Duration wait = request.producerWait();
    for (StoreMove move : moves) {
      TopicSettings settings = stores.settings(move.topic());
      boolean timed =
          settings.expires()
              || Stream.of(
                      StoreKind.VERSIONED,
                      StoreKind.WINDOW,
                      StoreKind.SESSION,
                      StoreKind.OUTER_JOIN,
                      StoreKind.WINDOWED_SUPPRESS)
                  .anyMatch(kind -> kind.text().equals(move.kind()));
      if (timed && request.grace().compareTo(wait) <= 0 && !request.acceptInexact()) {
        throw new Refusal(
            "%s drops records that come later than its grace period, and moved keys will be over %d s"
                + " late (--producer-wait). The cluster does not show grace periods: if the app's"
                + " shortest is longer than that, state it with --grace. Otherwise give the producers"
                + " stayput.layout=cluster, or stop them.",
            move.topic(), wait.toSeconds());
      }
    }
  }

  /** {@code ends}, but 0 in the partitions that this resize is the first to use. */
  Map<TopicPartition, Long> at(Map<TopicPartition, Long> ends) {
    Map<TopicPartition, Long> cut = new HashMap<>(ends);
    for (Topic topic : session.topics().describe(scope.inputs()).values()) {
      int used = everUsed(session.control(), topic, scope.layout());
      if (!scope.topics(Scope.Role.RECORDS).contains(topic.name())) {
        topic.topicPartitions().stream().skip(used).forEach(partition -> cut.put(partition, 0L));
      }
    }
    return cut;
  }

  private static int everUsed(ControlLog control, Topic topic, Change change) {
    return control.view().cuts(topic.name(), topic.id()).stream()
        .mapToInt(cut -> cut.from().partitions().orElseThrow())
        .reduce(change.fromCount(), Math::max);
  }
}
