package io.stayput.control;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** What one thread of a Streams app has done about a signal. */
public final class MemberReport {
  public static final String PREFIX = "member/";

  private final String member;
  private final String application;
  private final Map<String, String> configured;
  private final boolean decodesKeys;
  private final long signal;
  private final Map<TopicPartition, Long> reached;

  /** {@code member} is the thread's member id in the app's group. */
  public MemberReport(
      String member,
      String application,
      Map<String, String> configured,
      boolean decodesKeys,
      long signal,
      Map<TopicPartition, Long> reached) {
    this.member = member;
    this.application = application;
    this.configured = Map.copyOf(configured);
    this.decodesKeys = decodesKeys;
    this.signal = signal;
    this.reached = Map.copyOf(reached);
  }

  public static String key(String member) {
    return PREFIX + member;
  }

  public static MemberReport of(ControlRecord record) {
    return new MemberReport(
        record.key().substring(PREFIX.length()),
        record.text("application"),
        record.section("layout."),
        Boolean.parseBoolean(record.text("decodes.keys")),
        record.number("signal"),
        record.offsets("reached."));
  }

  public ControlRecord toRecord() {
    Map<String, String> fields = new HashMap<>();
    fields.put("application", application);
    configured.forEach((topic, layout) -> fields.put("layout." + topic, layout));
    fields.put("decodes.keys", Boolean.toString(decodesKeys));
    fields.put("signal", Long.toString(signal));
    ControlRecord.putOffsets(fields, "reached.", reached);
    return new ControlRecord(key(member), fields);
  }

  public String member() {
    return member;
  }

  public String application() {
    return application;
  }

  /**
   * The layouts that the app's own config gives the topics it reads, other than {@code cluster}.
   */
  public Map<String, String> configured() {
    return configured;
  }

  /** Whether the app has a key deserializer, without which it cannot place by fields. */
  public boolean decodesKeys() {
    return decodesKeys;
  }

  /** The id of the signal whose assignment the thread has. */
  public long signal() {
    return signal;
  }

  /** Those of the signal's targets that the thread has processed and flushed up to. */
  public Set<TopicPartition> reached() {
    return reached.keySet();
  }
}
