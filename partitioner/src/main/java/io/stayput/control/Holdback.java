package io.stayput.control;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps a consumer from going past some offset in a partition, whatever its user pauses or resumes.
 */
public final class Holdback {
  private final Consumer<?, ?> consumer;
  private final Set<TopicPartition> held = new HashSet<>();

  /** The held partitions that the user has paused too. */
  private final Set<TopicPartition> alsoPaused = new HashSet<>();

  public Holdback(Consumer<?, ?> consumer) {
    this.consumer = consumer;
  }

  /**
   * Returns the records that may pass, and holds each partition at the first one that may not.
   *
   * @param passing how many of a partition's records, from the first, may pass
   */
  public <K, V> ConsumerRecords<K, V> filter(
      ConsumerRecords<K, V> records,
      ToIntBiFunction<TopicPartition, List<ConsumerRecord<K, V>>> passing) {
    Map<TopicPartition, List<ConsumerRecord<K, V>>> passed = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> stops = new HashMap<>();
    for (TopicPartition partition : records.partitions()) {
      List<ConsumerRecord<K, V>> all = records.records(partition);
      int count = passing.applyAsInt(partition, all);
      if (count > 0) {
        passed.put(partition, all.subList(0, count));
      }
      if (count < all.size()) {
        stops.put(
            partition,
            new OffsetAndMetadata(all.get(count).offset(), all.get(count).leaderEpoch(), ""));
      }
    }
    if (stops.isEmpty()) {
      return records;
    }
    stops.forEach(consumer::seek);
    consumer.pause(stops.keySet());
    held.addAll(stops.keySet());
    alsoPaused.removeAll(stops.keySet());
    return rebuild(records, passed, stops);
  }

  /** The records without those that {@code unwanted} picks, which count as read. */
  public static <K, V> ConsumerRecords<K, V> without(
      ConsumerRecords<K, V> records, Predicate<ConsumerRecord<K, V>> unwanted) {
    Map<TopicPartition, List<ConsumerRecord<K, V>>> kept = new HashMap<>();
    records
        .partitions()
        .forEach(
            partition ->
                kept.put(
                    partition,
                    records.records(partition).stream()
                        .filter(unwanted.negate())
                        .collect(Collectors.toList())));
    kept.values().removeIf(List::isEmpty);
    return rebuild(records, kept, Map.of());
  }

  @SuppressWarnings({"deprecation", "removal"})
  private static <K, V> ConsumerRecords<K, V> rebuild(
      ConsumerRecords<K, V> records,
      Map<TopicPartition, List<ConsumerRecord<K, V>>> passed,
      Map<TopicPartition, OffsetAndMetadata> stops) {
    try {
      Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>(records.nextOffsets());
      nextOffsets.putAll(stops);
      return new ConsumerRecords<>(passed, nextOffsets);
    } catch (NoSuchMethodError beforeKafka4) {
      return new ConsumerRecords<>(passed);
    }
  }

  public boolean holds(TopicPartition partition) {
    return held.contains(partition);
  }

  /** Lets go of the held partitions that {@code chosen} picks. */
  public void release(Predicate<TopicPartition> chosen) {
    Set<TopicPartition> released = held.stream().filter(chosen).collect(Collectors.toSet());
    held.removeAll(released);
    released.removeIf(alsoPaused::remove);
    if (!released.isEmpty()) {
      released.retainAll(consumer.assignment());
      consumer.resume(released);
    }
  }

  public void pause(Collection<TopicPartition> partitions) {
    consumer.pause(partitions);
    partitions.stream().filter(this::holds).forEach(alsoPaused::add);
  }

  /** The partitions that the user has paused. */
  public Set<TopicPartition> paused() {
    return consumer.paused().stream()
        .filter(partition -> !holds(partition) || alsoPaused.contains(partition))
        .collect(Collectors.toSet());
  }

  /** Resumes those of the partitions that are not held. */
  public void resume(Collection<TopicPartition> partitions) {
    alsoPaused.removeIf(partitions::contains);
    consumer.resume(
        held.isEmpty()
            ? partitions
            : partitions.stream()
                .filter(partition -> !holds(partition))
                .collect(Collectors.toList()));
  }

  /** Forgets the partitions that the consumer no longer has. */
  public void retain(Collection<TopicPartition> assigned) {
    held.retainAll(Set.copyOf(assigned));
  }
}
