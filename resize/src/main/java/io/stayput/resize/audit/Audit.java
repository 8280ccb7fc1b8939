package io.stayput.resize.audit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the data says about some topics.
 *
 * @param passed whether no topic has a problem
 * @param notes about the apps, rather than one topic
 */
public record Audit(boolean passed, List<TopicAudit> topics, List<String> notes) {
  /** What a sample can say about the layout that wrote it. */
  public enum Verdict {
    FITS,
    NONE_FITS,
    CANNOT_TELL
  }

  /** What a topic is to the audited apps. */
  public enum Role {
    TOPIC,
    INPUT,
    REPARTITION,
    SINK
  }

  /**
   * One topic's result.
   *
   * @param layout the one that fits, with {@code partitions=N}
   * @param windowed whether it was applied to the key inside a windowed key
   * @param chance that the sample fits a layout by coincidence; null if none fits
   * @param line the producer setting that leaves every key in place, if one is known
   * @param bypassesLayout whether this is a sink that its app's layout did not place
   * @param problems what must be cleared up before the topic is adopted or grown
   */
  public record TopicAudit(
      String topic,
      Role role,
      int partitions,
      Verdict verdict,
      @Nullable String layout,
      boolean windowed,
      @Nullable Double chance,
      @Nullable String line,
      boolean bypassesLayout,
      KeySpread sample,
      List<String> problems,
      List<String> notes) {}
}
