package io.stayput.resize.plan;

import io.stayput.control.ControlView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * All that a resize touches. It is recorded, because a half-done resize no longer looks like what
 * it started from.
 *
 * @param layout that of the inputs
 * @param internalLayout that of the repartition topics
 * @param repartitions those that are resized
 * @param sources by app, the resized topics that it reads and all of its repartition topics
 */
public record Scope(
    Change layout,
    Change internalLayout,
    List<String> inputs,
    List<String> repartitions,
    List<Store> stores,
    Map<String, List<String>> sources) {

  /** Why a topic's entries are looked at. */
  public enum Role {
    /** A changelog that is resized. */
    CHANGELOG,
    /** A subscription store's changelog that is not, but whose primary keys move. */
    FIXED,
    /** A compacted input whose live records move. */
    RECORDS
  }

  /** Which layout places a store's keys. */
  public enum Lineage {
    INPUT,
    INTERNAL,
    EITHER
  }

  /**
   * A topic whose entries move or change.
   *
   * @param kind as the user named it
   * @param primaryMoves whether it is a subscription store whose primary keys move
   */
  public record Store(
      String topic, Role role, Lineage lineage, @Nullable String kind, boolean primaryMoves) {}

  public List<String> applications() {
    return List.copyOf(new TreeSet<>(sources.keySet()));
  }

  public List<String> topics(Role role) {
    return stores.stream().filter(store -> store.role() == role).map(Store::topic).toList();
  }

  /** The internal topics that are resized. */
  public List<String> internalTopics() {
    return Stream.concat(topics(Role.CHANGELOG).stream(), repartitions.stream()).toList();
  }

  public List<String> resizedTopics() {
    return Stream.concat(inputs.stream(), internalTopics().stream()).toList();
  }

  /** All of the apps' repartition topics, resized or not. */
  public Set<String> allRepartitions() {
    return sources.values().stream()
        .flatMap(List::stream)
        .filter(topic -> !inputs.contains(topic))
        .collect(Collectors.toSet());
  }

  /** Those of the offsets that an app's active tasks can be asked to reach. */
  public Map<TopicPartition, Long> readByApps(Map<TopicPartition, Long> offsets, ControlView view) {
    List<String> resized = resizedTopics();
    int usedBefore = layout.fromCount();
    Map<String, Integer> used = new HashMap<>();
    sources.values().stream()
        .flatMap(List::stream)
        .forEach(
            topic ->
                used.put(topic, resized.contains(topic) ? usedBefore : view.usedPartitions(topic)));
    Map<TopicPartition, Long> targets = new HashMap<>(offsets);
    targets.values().removeIf(offset -> offset == 0);
    targets.keySet().removeIf(at -> at.partition() >= used.getOrDefault(at.topic(), 0));
    return targets;
  }

  public Change changeOf(String topic) {
    return repartitions.contains(topic) ? internalLayout : layout;
  }
}
