package io.stayput.resize.audit;

import io.stayput.resize.audit.TopicSample.Sighting;
import io.stayput.resize.cluster.Names;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Bytes;

/**
 * How a sample's keys and records lie.
 *
 * @param keys distinct ones, without the empty key
 * @param skew the most records in one partition over the mean: 1 is even
 * @param splitKeys how many keys lie in more than one partition
 * @param split the busiest of those
 * @param hottest the busiest keys that have more than one record
 */
public record KeySpread(
    long records,
    long keys,
    long nullKeys,
    long emptyKeys,
    List<Long> recordsPerPartition,
    double skew,
    long splitKeys,
    List<Key> split,
    List<Key> hottest) {
  private static final int LISTED = 5;

  /** A key as messages show it, with its records in the sample and where they lie. */
  public record Key(String key, long records, List<Integer> partitions) {}

  static KeySpread of(TopicSample sample) {
    Map<Bytes, List<Sighting>> byKey =
        sample.sightings().stream()
            .collect(Collectors.groupingBy(Sighting::key, LinkedHashMap::new, Collectors.toList()));
    List<Sighting> empty =
        Objects.requireNonNullElse(byKey.remove(Bytes.wrap(Bytes.EMPTY)), List.of());
    List<List<Sighting>> split = byKey.values().stream().filter(seen -> seen.size() > 1).toList();
    LongSummaryStatistics records =
        sample.records().stream().mapToLong(Long::longValue).summaryStatistics();
    return new KeySpread(
        records.getSum(),
        byKey.size(),
        sample.nullKeys(),
        records(empty),
        sample.records(),
        records.getSum() == 0 ? 1 : records.getMax() / records.getAverage(),
        split.size(),
        busiest(split),
        busiest(byKey.values()));
  }

  private static List<Key> busiest(Collection<List<Sighting>> keys) {
    return keys.stream()
        .filter(seen -> records(seen) > 1)
        .sorted(Comparator.comparingLong(seen -> -records(seen)))
        .limit(LISTED)
        .map(
            seen ->
                new Key(
                    Names.key(seen.get(0).key().get()),
                    records(seen),
                    seen.stream().map(Sighting::partition).toList()))
        .toList();
  }

  private static long records(List<Sighting> sightings) {
    return sightings.stream().mapToLong(Sighting::records).sum();
  }
}
