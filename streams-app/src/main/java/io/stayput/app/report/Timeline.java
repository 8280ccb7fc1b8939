package io.stayput.app.report;

import io.stayput.app.measure.Second;
import io.stayput.resize.ResizeResult;
import java.util.List;

/**
 * A real resize over time.
 *
 * @param seconds what the app did meanwhile, in order; empty if that was not recorded
 */
public record Timeline(List<ResizeResult.Step> steps, List<Second> seconds) {
  public static final Timeline NONE = new Timeline(List.of(), List.of());
}
