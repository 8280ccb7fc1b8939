package io.stayput.control;

import io.stayput.placement.Layout;
import java.util.Map;
import java.util.regex.Pattern;

/** The layout that a topic has now, always with {@code partitions=N}. */
public final class RecordedLayout {
  /** What places a topic that has no layout. */
  public static final Layout KAFKA_DEFAULT = Layout.parse("murmur2");

  static final String PREFIX = "layout/";

  private static final Pattern LIKE_KAFKA =
      Pattern.compile(
          "murmur2 partitions=\\d+|\\w+( vnodes=\\d+)? adopt=murmur2:(\\d+) partitions=\\2");

  private final String topic;
  private final String topicId;
  private final Layout layout;

  /** The id tells the topic from a later one of the same name. */
  public RecordedLayout(String topic, String topicId, Layout layout) {
    this.topic = topic;
    this.topicId = topicId;
    this.layout = layout;
  }

  /** Whether a layout with {@code partitions=N} puts every key where Kafka does on N partitions. */
  public static boolean placesLikeKafka(Layout layout) {
    return LIKE_KAFKA.matcher(layout.toString()).matches();
  }

  public static RecordedLayout of(ControlRecord record) {
    return new RecordedLayout(
        record.key().substring(PREFIX.length()),
        record.text("topic.id"),
        Layout.parse(record.text("layout")));
  }

  public ControlRecord toRecord() {
    return new ControlRecord(
        PREFIX + topic, Map.of("topic.id", topicId, "layout", layout.toString()));
  }

  String topicId() {
    return topicId;
  }

  Layout layout() {
    return layout;
  }
}
