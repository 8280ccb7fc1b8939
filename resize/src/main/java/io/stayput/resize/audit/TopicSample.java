package io.stayput.resize.audit;

import io.stayput.placement.Placement;
import io.stayput.placement.UnreadableKeyException;
import io.stayput.resize.store.StoreKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.common.utils.Bytes;

/**
 * The newest records of a topic: the same share of each partition, so that counts stand for
 * traffic.
 *
 * @param sightings each key once for every partition that it was found in, empty keys included
 * @param records how many were read from each partition, with a key or without
 * @param oldest for each partition that has records, the time of its first, sampled or not
 */
public record TopicSample(
    String topic,
    List<Sighting> sightings,
    List<Long> records,
    long nullKeys,
    Map<Integer, Long> oldest) {
  public static final int DEFAULT_RECORDS = 100_000;

  /** The sample's keys are held in memory. */
  public static final int MAX_RECORDS = 1_000_000;

  /**
   * One key's records in one partition.
   *
   * @param newest their highest timestamp
   * @param deleted whether the last is a tombstone
   */
  public record Sighting(Bytes key, int partition, long records, long newest, boolean deleted) {
    Sighting plus(Sighting later) {
      return new Sighting(
          key, partition, records + later.records, Math.max(newest, later.newest), later.deleted);
    }

    public static long records(List<Sighting> sightings) {
      long records = 0;
      for (Sighting seen : sightings) {
        records += seen.records;
      }
      return records;
    }

    boolean fits(Placement placement) {
      try {
        return placement.partition(key.get()) == partition;
      } catch (UnreadableKeyException e) {
        return false;
      }
    }
  }

  public int partitions() {
    return records.size();
  }

  /** Each key's sightings, in the order of their first. */
  public List<List<Sighting>> byKey() {
    Map<Bytes, List<Sighting>> known = new HashMap<>(2 * sightings.size());
    List<List<Sighting>> keys = new ArrayList<>(sightings.size());
    for (Sighting seen : sightings) {
      List<Sighting> same = known.computeIfAbsent(seen.key(), key -> new ArrayList<>(1));
      if (same.isEmpty()) {
        keys.add(same);
      }
      same.add(seen);
    }
    return keys;
  }

  /** When the first record reached a partition beyond the first {@code count}, if one has. */
  OptionalLong firstBeyond(int count) {
    return oldest.entrySet().stream()
        .filter(first -> first.getKey() >= count)
        .mapToLong(Map.Entry::getValue)
        .min();
  }

  /**
   * The sightings that say something about a layout, with the keys read as {@code kind}, or none if
   * a key cannot be. A key's many windows are one piece of evidence. An empty key is none, since
   * librdkafka places it at random.
   */
  List<Sighting> evidence(StoreKind kind) {
    if (kind == StoreKind.KEY_VALUE) {
      return sightings.stream().filter(seen -> seen.key().get().length > 0).toList();
    }
    Map<List<Object>, Sighting> merged = new LinkedHashMap<>();
    for (Sighting seen : sightings) {
      byte[] key = kind.recordKey(seen.key().get());
      if (key == null) {
        return List.of();
      }
      if (key.length > 0) {
        Sighting inner =
            new Sighting(Bytes.wrap(key), seen.partition(), seen.records(), seen.newest(), false);
        merged.merge(List.of(inner.key(), inner.partition()), inner, Sighting::plus);
      }
    }
    return List.copyOf(merged.values());
  }

  TopicSample withoutDeleted() {
    List<Sighting> live = sightings.stream().filter(seen -> !seen.deleted()).toList();
    return new TopicSample(topic, live, records, nullKeys, oldest);
  }
}
