package io.stayput.control;

import java.util.HashMap;
import java.util.Map;

/**
 * The partition counts by which an app's state is laid out, for inputs whose layout is in its
 * config. They let it tell that someone has grown one.
 */
public final class AppCounts {
  static final String PREFIX = "counts/";

  private final String application;
  private final String witness;
  private final String witnessId;
  private final Map<String, Integer> counts;

  /**
   * The counts hold as long as the internal topic {@code witness} does, and so not after a reset.
   */
  public AppCounts(
      String application, String witness, String witnessId, Map<String, Integer> counts) {
    this.application = application;
    this.witness = witness;
    this.witnessId = witnessId;
    this.counts = Map.copyOf(counts);
  }

  static AppCounts of(ControlRecord record) {
    Map<String, Integer> counts = new HashMap<>();
    record.section("count.").forEach((topic, count) -> counts.put(topic, Integer.valueOf(count)));
    return new AppCounts(
        record.key().substring(PREFIX.length()),
        record.text("witness"),
        record.text("witness.id"),
        counts);
  }

  public ControlRecord toRecord() {
    Map<String, String> fields = new HashMap<>(Map.of("witness", witness, "witness.id", witnessId));
    counts.forEach((topic, count) -> fields.put("count." + topic, count.toString()));
    return new ControlRecord(PREFIX + application, fields);
  }

  public String witness() {
    return witness;
  }

  public String witnessId() {
    return witnessId;
  }

  public Map<String, Integer> counts() {
    return counts;
  }
}
