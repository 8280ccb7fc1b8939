package io.stayput.streams;

import static java.util.Objects.requireNonNull;

import io.stayput.control.ControlView;
import io.stayput.control.Holdback;
import io.stayput.control.Placements;
import io.stayput.control.Signal;
import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.placement.UnreadableKeyException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.streams.errors.StreamsException;
import org.jspecify.annotations.Nullable;

/** Decides which of a thread's records may be processed: those before the cut that it owns. */
final class OwnershipGuard {
  private final Member member;
  private final Instance instance;
  private final Placements placements;

  OwnershipGuard(Member member, Instance instance, KeyReader keys) {
    this.member = member;
    this.instance = instance;
    this.placements = new Placements(keys);
  }

  /** How many of the records, from the first, may be processed now. */
  int passing(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records) {
    int count = passing(partition, records, instance.follower().view(), false);
    // The record may be the first sign of a cut, which is in the control topic by now.
    return count >= 0
        ? count
        : passing(partition, records, instance.follower().sync(Instance.PATIENCE), true);
  }

  /** Returns -1 for a misplaced record, unless the view is {@code certain}. */
  private int passing(
      TopicPartition partition,
      List<ConsumerRecord<byte[], byte[]>> records,
      ControlView view,
      boolean certain) {
    String topic = partition.topic();
    Signal resize = member.resizeIn(view);
    if (member.hasMissedFreeze(view)) {
      return 0;
    }
    // Any other input stops where it is, or the repartition topics would never run empty.
    boolean cut = !resize.cut().isEmpty() && !resize.repartitions().contains(topic);
    long end = cut ? resize.cut().getOrDefault(partition, 0L) : Long.MAX_VALUE;
    Layout layout = resize.from(topic) != null ? resize.from(topic) : recorded(topic, view);
    Placement placement = layout == null ? null : placements.of(layout, topic);
    int count = 0;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      if (record.offset() >= end) {
        break;
      }
      if (placement != null
          && record.key() != null
          && !isOwned(record, placement, certain)
          && !member.sources().isPlacedByWindowedKey(record, placement)
          && !isRerouted(record, view)) {
        if (certain) {
          throw misplaced(record, requireNonNull(layout), placement, view);
        }
        return -1;
      }
      count++;
    }
    return count;
  }

  /** Leaves out the misplaced records that {@code stayput reroute} has sent to their owners. */
  ConsumerRecords<byte[], byte[]> withoutRerouted(ConsumerRecords<byte[], byte[]> records) {
    ControlView view = instance.follower().view();
    return records.partitions().stream()
            .allMatch(
                partition -> view.reroutes(partition.topic(), Uuid.ZERO_UUID.toString()).isEmpty())
        ? records
        : Holdback.without(records, record -> isRerouted(record, view));
  }

  private boolean isRerouted(ConsumerRecord<byte[], byte[]> record, ControlView view) {
    return view.reroutes(record.topic(), topicId(record.topic())).stream()
        .anyMatch(
            reroute -> reroute.covers(record, layout -> placements.of(layout, record.topic())));
  }

  private static boolean isOwned(
      ConsumerRecord<byte[], byte[]> record, Placement placement, boolean certain) {
    try {
      return placement.partition(record.key()) == record.partition();
    } catch (UnreadableKeyException e) {
      if (!certain) {
        return false;
      }
      throw new StreamsException(
          String.format(
              Locale.ROOT,
              "Stayput stopped the app: it cannot tell which partition owns the record in topic %s,"
                  + " partition %d, at offset %d. %s If the record is at fault, move the app's offset past it.",
              record.topic(),
              record.partition(),
              record.offset(),
              e.getMessage()));
    }
  }

  private @Nullable Layout recorded(String topic, ControlView view) {
    Layout recorded = view.mentions(topic) ? view.layout(topic, topicId(topic)) : null;
    return recorded != null ? recorded : member.configuredInputs().layout(topic, view);
  }

  private String topicId(String topic) {
    if (!instance.topicIds().containsKey(topic)) {
      member.sources().describe(Set.of(topic));
    }
    return instance.topicIds().getOrDefault(topic, "");
  }

  private StreamsException misplaced(
      ConsumerRecord<byte[], byte[]> record, Layout layout, Placement placement, ControlView view) {
    boolean history =
        view.cuts(record.topic(), topicId(record.topic())).stream()
            .anyMatch(cut -> record.offset() < cut.offset(record.partition()));
    return new StreamsException(
        String.format(
            Locale.ROOT,
            "Stayput stopped the app: the record in topic %s, partition %d, at offset %d belongs in"
                + " partition %d under the layout '%s', so its key's state is not here. %s",
            record.topic(),
            record.partition(),
            record.offset(),
            placement.partition(record.key()),
            layout,
            history
                ? "It is from before the topic's last resize. Start the app at that resize's cut, which"
                    + " 'stayput layout' shows."
                : "Its producer does not follow that layout. Stop or fix it, run 'stayput reroute --topic "
                    + record.topic()
                    + " --application-id "
                    + member.application()
                    + " --execute', and start the app again."));
  }
}
