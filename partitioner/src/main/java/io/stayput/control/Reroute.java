package io.stayput.control;

import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * A stretch of one partition whose misplaced records have been sent again to their owners. Apps
 * skip the originals.
 */
public final class Reroute {
  static final String PREFIX = "reroute/";

  private final TopicPartition partition;
  private final String topicId;
  private final long start;
  private final long end;
  private final Layout layout;

  /**
   * {@code layout}, with {@code partitions=N}, is the one that the records were meant to follow.
   */
  public Reroute(TopicPartition partition, String topicId, long start, long end, Layout layout) {
    this.partition = partition;
    this.topicId = topicId;
    this.start = start;
    this.end = end;
    this.layout = layout;
  }

  static Reroute of(ControlRecord record) {
    String[] key = record.key().split("/", -1);
    return new Reroute(
        new TopicPartition(key[1], Integer.parseInt(key[2])),
        record.text("topic.id"),
        record.number("start"),
        record.number("end"),
        Layout.parse(record.text("layout")));
  }

  public ControlRecord toRecord() {
    return new ControlRecord(
        PREFIX + partition.topic() + "/" + partition.partition() + "/" + start + "-" + end,
        Map.of(
            "topic.id",
            topicId,
            "start",
            Long.toString(start),
            "end",
            Long.toString(end),
            "layout",
            layout.toString()));
  }

  String topic() {
    return partition.topic();
  }

  String topicId() {
    return topicId;
  }

  /**
   * Whether the record lies in this stretch, and is misplaced. {@code placements} builds layouts.
   */
  public boolean covers(
      ConsumerRecord<byte[], byte[]> record, Function<Layout, Placement> placements) {
    return record.partition() == partition.partition()
        && record.offset() >= start
        && record.offset() < end
        && isMisplaced(record, placements.apply(layout));
  }

  /** Whether no app would process the record where it lies: an unused partition is never read. */
  public static boolean isMisplaced(ConsumerRecord<byte[], byte[]> record, Placement placement) {
    return record.key() == null
        ? record.partition() >= placement.partitions()
        : placement.partition(record.key()) != record.partition();
  }
}
