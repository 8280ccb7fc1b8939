package io.stayput.resize.audit;

import io.stayput.resize.audit.TopicSample.Sighting;
import io.stayput.resize.cluster.Names;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;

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
    List<List<Sighting>> byKey =
        sample.byKey().stream().filter(seen -> seen.get(0).key().get().length > 0).toList();
    List<Sighting> empty =
        sample.sightings().stream().filter(seen -> seen.key().get().length == 0).toList();
    List<List<Sighting>> split = byKey.stream().filter(seen -> seen.size() > 1).toList();
    LongSummaryStatistics records =
        sample.records().stream().mapToLong(Long::longValue).summaryStatistics();
    return new KeySpread(
        records.getSum(),
        byKey.size(),
        sample.nullKeys(),
        Sighting.records(empty),
        sample.records(),
        records.getSum() == 0 ? 1 : records.getMax() / records.getAverage(),
        split.size(),
        busiest(split),
        busiest(byKey));
  }

  private static List<Key> busiest(Collection<List<Sighting>> keys) {
    return keys.stream()
        .filter(seen -> Sighting.records(seen) > 1)
        .sorted(Comparator.comparingLong(seen -> -Sighting.records(seen)))
        .limit(LISTED)
        .map(
            seen ->
                new Key(
                    Names.key(seen.get(0).key().get()),
                    Sighting.records(seen),
                    seen.stream().map(Sighting::partition).toList()))
        .toList();
  }
}
