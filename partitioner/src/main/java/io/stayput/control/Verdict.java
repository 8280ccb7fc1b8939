package io.stayput.control;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.TopicPartition;

/**
 * How a pause ends: with the tool's cut, or with anyone's abort. Of all verdicts on one pause, the
 * first in the log counts. Each has a key of its own, so that compaction keeps their order.
 */
public final class Verdict {
  public static final String PREFIX = "verdict/";

  /** How long a producer stays paused before it calls the pause off. */
  public static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

  private final long pause;
  private final Map<TopicPartition, Long> cut;

  private Verdict(long pause, Map<TopicPartition, Long> cut) {
    this.pause = pause;
    this.cut = Map.copyOf(cut);
  }

  public static Verdict cut(Signal pause, Map<TopicPartition, Long> offsets) {
    return new Verdict(pause.id(), offsets);
  }

  public static Verdict abort(Signal pause) {
    return new Verdict(pause.id(), Map.of());
  }

  static Verdict of(ControlRecord record) {
    return new Verdict(record.number("pause"), record.offsets("cut."));
  }

  public ControlRecord toRecord() {
    Map<String, String> fields = new HashMap<>(Map.of("pause", Long.toString(pause)));
    ControlRecord.putOffsets(fields, "cut.", cut);
    return new ControlRecord(PREFIX + pause + "/" + UUID.randomUUID(), fields);
  }

  long pause() {
    return pause;
  }

  /** Empty for an abort. */
  Map<TopicPartition, Long> cut() {
    return cut;
  }
}
