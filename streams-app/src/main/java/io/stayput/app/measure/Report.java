package io.stayput.app.measure;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Everything that a measurement observed. Counts cover both of the app's stores. */
public record Report(
    Workload.Summary workload,
    int from,
    int to,
    List<Migration> migrations,
    Unmigrated withoutMigration) {

  /** Whether every stored value was right after every migration. */
  public boolean exact() {
    return migrations.stream().allMatch(migration -> migration.wrongValues() == 0);
  }

  /**
   * One layout's resize.
   *
   * @param minimumKeys the added partitions' even share of the keys, for comparison: the only
   *     figure here that is not observed
   * @param restoredRecords changelog records that the restarted app replayed, tombstones included
   * @param migrationSeconds the engine's whole run, with its checks
   * @param resumeSeconds from asking the app to stop until it is restored and processing again
   * @param keyLoad the input's keys in each task's store afterwards
   * @param eventLoad the events that each partition received afterwards
   */
  public record Migration(
      String layout,
      long keys,
      long minimumKeys,
      long movedKeys,
      long movedRecords,
      long movedBytes,
      long restoredRecords,
      Duration migrationSeconds,
      Duration resumeSeconds,
      Load keyLoad,
      Load eventLoad,
      long checkedValues,
      long wrongValues) {}

  /**
   * Growth with no state moved.
   *
   * @param death what the app died of when only its input had grown, or null if it ran
   * @param wrongValues the damage once its internal topics had grown too, and it ran again
   */
  public record Unmigrated(
      String layout, @Nullable String death, long checkedValues, long wrongValues) {}

  /**
   * A quantity's spread over the partitions.
   *
   * @param balance the largest over the mean: 1 is even
   */
  public record Load(List<Long> perPartition, double balance) {
    static Load of(long[] amounts) {
      var summary = Arrays.stream(amounts).summaryStatistics();
      double balance = summary.getSum() == 0 ? 1 : summary.getMax() / summary.getAverage();
      return new Load(Arrays.stream(amounts).boxed().toList(), balance);
    }
  }
}
