package io.stayput.control;

import static java.util.Objects.requireNonNull;

import io.stayput.placement.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * Where a topic went from one layout to the next: the first offset of {@code to} in each partition.
 */
public final class Cut {
  static final String PREFIX = "cut/";

  private final String topic;
  private final String topicId;
  private final long resize;
  private final Layout from;
  private final Layout to;
  private final List<Long> offsets;
  private final long exactAfter;

  public Cut(
      String topic,
      String topicId,
      long resize,
      Layout from,
      Layout to,
      List<Long> offsets,
      long exactAfter) {
    this.topic = topic;
    this.topicId = topicId;
    this.resize = resize;
    this.from = from;
    this.to = to;
    this.offsets = List.copyOf(offsets);
    this.exactAfter = exactAfter;
  }

  public static Cut of(ControlRecord record) {
    String[] key = record.key().split("/", -1);
    return new Cut(
        key[1],
        record.text("topic.id"),
        Long.parseLong(key[2]),
        Layout.parse(record.text("from")),
        Layout.parse(record.text("to")),
        record.list("offsets").stream().map(Long::valueOf).collect(Collectors.toList()),
        record.number("exact.after"));
  }

  /** The cut that a signal has made in one of its inputs. */
  static Cut of(Signal signal, String topic, String topicId) {
    List<Long> offsets = new ArrayList<>();
    for (Long offset;
        (offset = signal.cut().get(new TopicPartition(topic, offsets.size()))) != null; ) {
      offsets.add(offset);
    }
    return new Cut(
        topic,
        topicId,
        signal.resize(),
        requireNonNull(signal.from(topic)),
        requireNonNull(signal.to(topic)),
        offsets,
        0);
  }

  public ControlRecord toRecord() {
    return new ControlRecord(
        PREFIX + topic + "/" + resize,
        Map.of(
            "topic.id", topicId,
            "from", from.toString(),
            "to", to.toString(),
            "offsets", ControlRecord.join(offsets),
            "exact.after", Long.toString(exactAfter)));
  }

  public String topic() {
    return topic;
  }

  String topicId() {
    return topicId;
  }

  /** The number of the resize that made this cut. Later resizes have higher numbers. */
  public long resize() {
    return resize;
  }

  public Layout from() {
    return from;
  }

  public Layout to() {
    return to;
  }

  /** The cut in one partition, which is 0 for a partition that did not exist yet. */
  public long offset(int partition) {
    return partition < offsets.size() ? offsets.get(partition) : 0;
  }

  /**
   * The time, in epoch milliseconds, until which producers that follow the partition count may have
   * gone on by {@code from}. It is 0 for a sharp cut.
   */
  public long exactAfter() {
    return exactAfter;
  }
}
