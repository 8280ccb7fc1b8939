package io.stayput.app.report;

import io.stayput.app.keys.Load;
import io.stayput.app.keys.WeightedKey;
import io.stayput.app.simulate.Forecast;
import io.stayput.resize.StoreMove;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a report shows.
 *
 * @param answer the one sentence that it leads with
 * @param details further sentences
 * @param ringKeys the keys from which the interactive ring takes its own
 */
public record Page(
    String title,
    String answer,
    List<String> details,
    int from,
    int to,
    List<Panel> panels,
    List<WeightedKey> ringKeys) {

  /**
   * One layout's resize. A part that was not recorded is empty or null, and is not drawn.
   *
   * @param flows the keys by their partition before and after
   */
  public record Panel(
      String layout,
      long keys,
      long movedKeys,
      List<StoreMove.Flow> flows,
      @Nullable Traffic traffic,
      List<Forecast.HotKey> hottest,
      Timeline timeline) {}

  /**
   * Records per partition.
   *
   * @param movedShare the part that belongs to keys that move, if known
   */
  public record Traffic(Load before, Load after, @Nullable Double movedShare) {}
}
