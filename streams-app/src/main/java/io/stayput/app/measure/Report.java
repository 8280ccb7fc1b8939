package io.stayput.app.measure;

import io.stayput.app.keys.Load;
import io.stayput.resize.ResizeResult;
import io.stayput.resize.StoreMove;
import java.time.Duration;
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
   * @param flows each store's keys by their partition before and after
   * @param steps the engine's phases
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
      Load eventLoadBefore,
      Load eventLoad,
      long checkedValues,
      long wrongValues,
      List<StoreMove.Flow> flows,
      List<ResizeResult.Step> steps) {}

  /**
   * Growth with no state moved.
   *
   * @param death what the app died of when only its input had grown, or null if it ran
   * @param wrongValues the damage once its internal topics had grown too, and it ran again
   */
  public record Unmigrated(
      String layout, @Nullable String death, long checkedValues, long wrongValues) {}
}
