package io.stayput.resize;

import java.util.List;

/** What {@code verify} found, for each topic that it read whole. */
public record Verification(boolean passed, List<Check> checks) {
  /**
   * One topic's result.
   *
   * @param entries a store's live entries, or an input's records since its last cut
   * @param compared whether the entries could be compared with those before the last resize
   * @param problem empty if there is none
   */
  public record Check(
      String topic, String kind, String layout, long entries, boolean compared, String problem) {}

  public static Verification of(List<Check> checks) {
    return new Verification(checks.stream().allMatch(check -> check.problem().isEmpty()), checks);
  }
}
