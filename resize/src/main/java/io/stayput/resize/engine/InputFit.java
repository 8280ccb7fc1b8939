package io.stayput.resize.engine;

import io.stayput.placement.Placement;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.plan.Advice;
import io.stayput.resize.plan.Application;
import io.stayput.resize.plan.Findings;
import io.stayput.resize.plan.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Refuses inputs whose records do not fit the layouts of a resize. */
record InputFit(Session session, Scope scope) {
  /** Checks the newest records that were processed, or without an app the newest of all. */
  void checkPlacement(boolean live, List<Application> apps, Map<TopicPartition, Long> ends) {
    Placement from = scope.layout().route().from();
    for (Topic topic : session.topics().describe(scope.inputs()).values()) {
      Map<TopicPartition, Long> processed = new HashMap<>();
      apps.forEach(
          app ->
              app.group()
                  .offsets()
                  .forEach(
                      (partition, commit) ->
                          processed.merge(partition, commit.offset(), Math::max)));
      boolean grown = topic.partitions() > from.partitions();
      if (!live && apps.isEmpty() && grown && scope.stores().isEmpty()) {
        continue;
      }
      Findings misplaced =
          session.inputs().misplacedBefore(topic, from, apps.isEmpty() || live ? ends : processed);
      if (misplaced.count() > 0) {
        throw new Refusal(
            "The records of %s disagree with the layout '%s': it does not put %s there. %s",
            topic.name(),
            scope.layout().from(),
            misplaced,
            grown
                ? "If the app has processed records written after the topic grew, its state is split,"
                    + " and no exact result is possible. Otherwise check --layout."
                : "'stayput audit' names the layout that wrote them; give it with --layout.");
      }
    }
  }

  /** Under a {@code key=} that cannot read their keys, the topics' writers would fail. */
  void checkKeysAreReadable() {
    if (scope.layout().toLayout().key().isPresent()) {
      session.inputs().checkReadable(scope.inputs(), scope.layout().route().to());
    }
    if (scope.internalLayout().toLayout().key().isEmpty()) {
      return;
    }
    try {
      session.inputs().checkReadable(scope.repartitions(), scope.internalLayout().route().to());
    } catch (Refusal e) {
      throw new Refusal("%s %s", e.getMessage(), Advice.keepingInternalLayout(scope));
    }
  }
}
