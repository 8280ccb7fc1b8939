package io.stayput.streams;

import io.stayput.LayoutConfig;
import io.stayput.control.AppCounts;
import io.stayput.control.ControlView;
import io.stayput.control.Follower;
import io.stayput.placement.Layout;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.TopicDescription;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps an app on its partitions when someone grows an input whose consistent layout is in the
 * app's config. Producers then move keys only to the new partitions, where they can wait for a
 * resize.
 */
final class ConfiguredInputs {
  private static final Logger LOG = LoggerFactory.getLogger(ConfiguredInputs.class);

  private final String application;
  private final LayoutConfig layouts;
  private final Sources sources;
  private final Follower follower;
  private final Map<Map.Entry<String, Integer>, Layout> atCount = new HashMap<>();

  ConfiguredInputs(String application, LayoutConfig layouts, Sources sources, Follower follower) {
    this.application = application;
    this.layouts = layouts;
    this.sources = sources;
    this.follower = follower;
  }

  /** Whether the topic is one of these. */
  boolean includes(String topic) {
    return !layouts.followsCluster(topic)
        && !sources.isRepartition(topic)
        && layouts.layoutOf(topic).isConsistent();
  }

  /** The counts by which the app's state is laid out, unless it has been reset since. */
  Map<String, Integer> counts(ControlView view) {
    return view.counts(application)
        .filter(
            known ->
                sources.describe(Set.of(known.witness())).stream()
                    .anyMatch(topic -> topic.topicId().toString().equals(known.witnessId())))
        .map(AppCounts::counts)
        .orElse(Map.of());
  }

  /** The layout that the app's state follows for this input, or null if that is not known. */
  @Nullable Layout layout(String topic, ControlView view) {
    Integer count = view.counts(application).map(known -> known.counts().get(topic)).orElse(null);
    return count == null || !includes(topic)
        ? null
        : atCount.computeIfAbsent(
            Map.entry(topic, count), key -> layouts.layoutOf(topic).withPartitions(count));
  }

  /**
   * As the leader, records the counts that tasks were just made for, and says what is left unread.
   */
  void remember(Collection<TopicDescription> topics, VisibleTopics visible, ControlView view) {
    Map<String, Integer> counts = new HashMap<>();
    for (TopicDescription topic : topics) {
      if (includes(topic.name())) {
        int has = topic.partitions().size();
        int count = Math.min(has, visible.count(topic.name(), topic.topicId().toString()));
        counts.put(
            topic.name(),
            Math.min(count, layouts.layoutOf(topic.name()).partitions().orElse(count)));
        if (count < layouts.layoutOf(topic.name()).partitions().orElse(has)) {
          LOG.warn(
              "{} has grown to {} partitions, but the state of {} is laid out for {}, so the new ones stay"
                  + " unread. Move the state with: stayput resize --topic {} --application-id {} --partitions {} --execute",
              topic.name(),
              has,
              application,
              count,
              topic.name(),
              application,
              has);
        }
      }
    }
    // An app without internal topics has no state, and can follow any growth.
    visible
        .anyInternalTopic()
        .filter(witness -> !counts.isEmpty())
        .ifPresent(
            witness -> {
              AppCounts next =
                  new AppCounts(application, witness.name(), witness.topicId().toString(), counts);
              if (view.counts(application)
                  .filter(
                      known ->
                          known.counts().equals(counts)
                              && known.witnessId().equals(next.witnessId()))
                  .isEmpty()) {
                follower.write(next.toRecord());
                follower.sync(Instance.PATIENCE);
              }
            });
  }
}
