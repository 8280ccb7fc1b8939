package io.stayput.control;

import io.stayput.placement.Layout;
import java.util.Map;

/** The layout that a topic has now, always with {@code partitions=N}. */
public final class RecordedLayout {
  static final String PREFIX = "layout/";

  private final String topic;
  private final String topicId;
  private final Layout layout;

  /** The id tells the topic from a later one of the same name. */
  public RecordedLayout(String topic, String topicId, Layout layout) {
    this.topic = topic;
    this.topicId = topicId;
    this.layout = layout;
  }

  public static String key(String topic) {
    return PREFIX + topic;
  }

  public static RecordedLayout of(ControlRecord record) {
    return new RecordedLayout(
        record.key().substring(PREFIX.length()),
        record.text("topic.id"),
        Layout.parse(record.text("layout")));
  }

  public ControlRecord toRecord() {
    return new ControlRecord(key(topic), Map.of("topic.id", topicId, "layout", layout.toString()));
  }

  public String topic() {
    return topic;
  }

  public String topicId() {
    return topicId;
  }

  public Layout layout() {
    return layout;
  }
}
