package io.stayput.app.simulate;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.stayput.app.keys.Load;
import io.stayput.resize.StoreMove;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a resize would do to some keys, under each of some layouts.
 *
 * @param source where the keys came from
 * @param minimumShare the share of the keys that must move for the partitions to be even again
 */
public record Forecast(
    String source,
    long keys,
    long records,
    int from,
    int to,
    double minimumShare,
    List<Outcome> layouts) {

  /**
   * One layout's resize.
   *
   * @param movedRecords the traffic of the keys that move
   * @param hottest the keys with the most records; none if all have the same number
   * @param flows worked out only for a report, since a formula has one for nearly every pair of
   *     partitions
   */
  public record Outcome(
      String layout,
      long movedKeys,
      long movedRecords,
      Load keysBefore,
      Load keysAfter,
      Load recordsBefore,
      Load recordsAfter,
      List<HotKey> hottest,
      @JsonIgnore Supplier<List<StoreMove.Flow>> flows) {}

  /** A busy key, with its partition before and after. */
  public record HotKey(String key, long records, int from, int to) {}
}
