package io.stayput;

import io.stayput.StayputConsumer.CutListener;
import io.stayput.control.ControlClients;
import io.stayput.control.ControlView;
import io.stayput.control.Cut;
import io.stayput.control.Follower;
import io.stayput.control.Holdback;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidGroupIdException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Holds a consumer at each cut until its group has passed it. Only the consumer's thread uses it.
 */
/*
 * The consumer holds a lease like a producer, so no cut is made before it has seen the pause. A
 * record from behind a cut therefore never arrives with a view that knows of neither.
 */
@SuppressWarnings("ReferenceEquality") // A view is replaced only when it changes.
final class OrderedConsumer<K, V> {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);

  private final Consumer<K, V> consumer;
  private final Map<String, Object> settings;
  private final CutListener listener;
  private final Follower follower;
  private final Holdback holdback;
  private final GroupProgress progress;
  private final Map<String, Cuts> topics = new HashMap<>();
  private final Set<TopicPartition> seen = new HashSet<>();
  private ControlView view = ControlView.EMPTY;
  private long lookAt = System.nanoTime();

  OrderedConsumer(Consumer<K, V> consumer, Map<String, Object> settings, CutListener listener) {
    LayoutConfig config = LayoutConfig.of(settings);
    String group = groupOf(consumer);
    settings.putIfAbsent(ConsumerConfig.CLIENT_ID_CONFIG, "consumer-" + group);
    this.consumer = consumer;
    this.settings = settings;
    this.listener = listener;
    this.holdback = new Holdback(consumer);
    this.progress = new GroupProgress(consumer, settings);
    this.follower = new Follower(settings, config.controlTopic(), config.lease());
    if (group != null) {
      follower.readFor(group);
    }
  }

  /** A framework may have put the consumer in another group than the settings name. */
  private static @Nullable String groupOf(Consumer<?, ?> consumer) {
    try {
      return consumer.groupMetadata().groupId();
    } catch (InvalidGroupIdException inNoGroup) {
      return null;
    }
  }

  @SuppressWarnings("unchecked")
  @Nullable Object handle(String method, Object[] arguments, Supplier<@Nullable Object> call) {
    switch (method) {
      case "poll":
        return poll(
            arguments[0] instanceof Duration
                ? (Duration) arguments[0]
                : Duration.ofMillis((Long) arguments[0]));
      case "pause":
        holdback.pause((Collection<TopicPartition>) arguments[0]);
        return null;
      case "resume":
        holdback.resume((Collection<TopicPartition>) arguments[0]);
        return null;
      case "paused":
        return holdback.paused();
      case "commitSync":
      case "commitAsync":
        if (arguments.length > 0 && arguments[0] instanceof Map) {
          arguments[0] =
              progress.keepingSkips((Map<TopicPartition, OffsetAndMetadata>) arguments[0]);
        }
        return call.get();
      case "seek":
        long offset =
            arguments[1] instanceof Long
                ? (Long) arguments[1]
                : ((OffsetAndMetadata) arguments[1]).offset();
        moved((TopicPartition) arguments[0], offset);
        return call.get();
      case "seekToBeginning":
        Collection<TopicPartition> named = (Collection<TopicPartition>) arguments[0];
        (named.isEmpty() ? consumer.assignment() : named).forEach(partition -> moved(partition, 0));
        return call.get();
      default:
        return call.get();
    }
  }

  private void moved(TopicPartition partition, long offset) {
    progress.moved(partition, offset);
    Cuts cuts = cutsOf(partition.topic());
    while (cuts.passed > 0
        && offset < cuts.all.get(cuts.passed - 1).offset(partition.partition())) {
      cuts.passed--;
    }
    holdback.release(partition::equals);
    lookAt = System.nanoTime();
  }

  private ConsumerRecords<K, V> poll(Duration timeout) {
    long start = System.nanoTime();
    while (true) {
      // Failing here, with no records in hand, loses none.
      see(follower.settled(PATIENCE));
      if (System.nanoTime() - lookAt >= 0) {
        consumer.subscription().forEach(this::lookForNewPartitions);
        passCuts();
      }
      // Other members may be waiting for this one to commit, even if it has nothing to read.
      Duration left = timeout.minusNanos(System.nanoTime() - start);
      boolean last = left.compareTo(LOOK_INTERVAL) <= 0;
      ConsumerRecords<K, V> records =
          admit(consumer.poll(!last ? LOOK_INTERVAL : left.isNegative() ? Duration.ZERO : left));
      if (last || !records.isEmpty()) {
        return records;
      }
    }
  }

  private ConsumerRecords<K, V> admit(ConsumerRecords<K, V> records) {
    if (records.isEmpty()) {
      return records;
    }
    try {
      // A resize that pauses no producer records its cut before it adds the partition.
      if (!seen.containsAll(records.partitions())) {
        follower.sync(PATIENCE);
        seen.addAll(records.partitions());
      }
      see(follower.settled(PATIENCE));
      ConsumerRecords<K, V> passing = holdback.filter(records, this::passing);
      progress.delivered(passing);
      return passing;
    } catch (RuntimeException e) {
      records
          .partitions()
          .forEach(
              partition -> consumer.seek(partition, records.records(partition).get(0).offset()));
      throw e;
    }
  }

  private int passing(TopicPartition partition, List<ConsumerRecord<K, V>> records) {
    Cuts cuts = cutsOf(partition.topic());
    if (cuts.passed == cuts.all.size()) {
      return records.size();
    }
    long end = cuts.all.get(cuts.passed).offset(partition.partition());
    int count = (int) records.stream().takeWhile(record -> record.offset() < end).count();
    if (count < records.size()) {
      lookAt = System.nanoTime();
    }
    return count;
  }

  /**
   * Left alone, a group finds added partitions only after {@code metadata.max.age.ms}. Asking about
   * one that the consumer does not know makes it refresh at once.
   */
  private void lookForNewPartitions(String topic) {
    Cuts cuts = cutsOf(topic);
    int inUse =
        cuts.all.isEmpty() ? 0 : cuts.all.get(cuts.all.size() - 1).to().partitions().orElseThrow();
    if (cuts.knownPartitions >= inUse) {
      return;
    }
    try {
      List<PartitionInfo> known = consumer.partitionsFor(topic, LOOK_INTERVAL);
      cuts.knownPartitions = known == null ? 0 : known.size();
      if (cuts.knownPartitions < inUse) {
        consumer.beginningOffsets(List.of(new TopicPartition(topic, inUse - 1)), Duration.ZERO);
      }
    } catch (TimeoutException notYet) {
      // The next look finds the answer.
    }
  }

  private void passCuts() {
    lookAt = System.nanoTime() + LOOK_INTERVAL.toNanos();
    for (String topic :
        consumer.assignment().stream().map(TopicPartition::topic).collect(Collectors.toSet())) {
      Cuts cuts = cutsOf(topic);
      while (cuts.passed < cuts.all.size()) {
        Cut cut = cuts.all.get(cuts.passed);
        boolean started = progress.hasStarted(cut);
        if (!progress.hasPassed(cut)) {
          cuts.waited |= started;
          break;
        }
        // One that starts behind a cut has nothing to hear of it.
        if (cuts.waited || !progress.isBehind(cut)) {
          listener.onCut(topic, cut.from(), cut.to());
        }
        cuts.passed++;
        holdback.release(partition -> partition.topic().equals(topic));
      }
    }
  }

  private void see(ControlView next) {
    if (next != view) {
      view = next;
      topics.values().forEach(cuts -> cuts.stale = true);
    }
  }

  private Cuts cutsOf(String topic) {
    Cuts cuts = topics.computeIfAbsent(topic, name -> new Cuts());
    if (cuts.stale) {
      int named = view.cuts(topic, Uuid.ZERO_UUID.toString()).size();
      if (named != cuts.named) {
        cuts.all = view.cuts(topic, topicId(topic));
        cuts.passed = Math.min(cuts.passed, cuts.all.size());
        cuts.named = named;
      }
      cuts.stale = false;
    }
    return cuts;
  }

  /** The cuts of an earlier topic of the same name would never be reached. */
  private String topicId(String topic) {
    try (Admin admin = Admin.create(ControlClients.connectionSettings(settings))) {
      @SuppressWarnings("NullAway") // The result has each topic that was asked for.
      TopicDescription description =
          admin.describeTopics(List.of(topic)).topicNameValues().get(topic).get();
      return description.topicId().toString();
    } catch (NoSuchMethodError beforeTopicIds) {
      return Uuid.ZERO_UUID.toString();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw new KafkaException("Stayput could not describe topic " + topic + ".", e.getCause());
    }
  }

  void close() {
    follower.close();
  }

  /** One topic's cuts, oldest first, and how many of them the group has passed. */
  private static final class Cuts {
    List<Cut> all = List.of();
    int passed;
    int named;
    int knownPartitions;
    boolean waited;
    boolean stale = true;
  }
}
