package io.stayput.streams;

import static java.util.Objects.requireNonNull;

import io.stayput.LayoutConfig;
import io.stayput.control.ControlClients;
import io.stayput.control.ControlRecord;
import io.stayput.control.ControlView;
import io.stayput.control.Follower;
import io.stayput.control.Holdback;
import io.stayput.control.MemberReport;
import io.stayput.control.Positions;
import io.stayput.control.Signal;
import io.stayput.control.Wrapper;
import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stream thread's main consumer, and its part in a resize. Only that thread uses it. */
/*
 * Streams processes all that a poll returned before it polls again, and commits a task when it is
 * revoked. So at the start of a poll, a position means "processed up to here", and a finished
 * rebalance without active tasks means "flushed and committed". The tool checks both against the
 * committed offsets anyway, and asks again if either was untrue.
 */
@SuppressWarnings("NullAway.Init") // The consumer needs this member to exist first.
final class Member {
  private static final Logger LOG = LoggerFactory.getLogger(Member.class);
  private static final ThreadLocal<Member> POLLING = new ThreadLocal<>();
  private static final Duration METADATA_WAIT = Duration.ofSeconds(1);
  private static final Duration RETRY = Duration.ofSeconds(5);

  private final String application;
  private final LayoutConfig layouts;
  private final ConfiguredInputs configuredInputs;
  private final Instance instance;
  private final Sources sources;
  private final KeyReader keys;
  private final OwnershipGuard guard;
  private final FreezeAlarm alarm;
  private Consumer<byte[], byte[]> consumer;
  private Holdback holdback;
  private IdlePartitions idle;
  private @Nullable Producer<?, ?> producer;
  private Stamp stamp = Stamp.NONE;
  private String memberId = "";
  private long rebalanceAllowedAt = System.nanoTime();
  private long reportedSignal = -1;
  private long reportedAt;
  private Set<TopicPartition> reportedTargets = Set.of();

  private Member(Map<String, Object> config, Instance instance, KafkaClientSupplier clients) {
    this.layouts = LayoutConfig.of(config);
    String clientId = String.valueOf(config.get(ConsumerConfig.CLIENT_ID_CONFIG));
    Map<String, Object> adminConfig = ControlClients.connectionSettings(config);
    adminConfig.put(AdminClientConfig.CLIENT_ID_CONFIG, clientId + "-stayput");
    this.application = String.valueOf(config.get(ConsumerConfig.GROUP_ID_CONFIG));

    this.instance = instance;
    this.sources = new Sources(application, layouts, instance, () -> clients.getAdmin(adminConfig));
    this.configuredInputs =
        new ConfiguredInputs(application, layouts, sources, instance.follower());
    this.keys = new KeyReader(config).start();
    this.guard = new OwnershipGuard(this, instance, keys);
    this.alarm = new FreezeAlarm(this, clientId);
  }

  @SuppressWarnings("unchecked")
  static Consumer<byte[], byte[]> create(
      Map<String, Object> config, Instance instance, KafkaClientSupplier clients) {
    Member member = new Member(config, instance, clients);
    Map<String, Object> own = new HashMap<>(config);
    own.put(ResizeAwareAssignor.MEMBER, member);
    own.put(
        ResizeAwareAssignor.WRAPPED,
        own.put(
            ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
            List.of(ResizeAwareAssignor.class)));
    member.consumer = clients.getConsumer(own);
    member.holdback = new Holdback(member.consumer);
    member.idle = new IdlePartitions(member.consumer);
    instance.follower().serve(member.application);
    return Wrapper.of(Consumer.class, member.consumer, member::close, member::handle);
  }

  static @Nullable Member ofThisThread() {
    return POLLING.get();
  }

  String application() {
    return application;
  }

  Instance instance() {
    return instance;
  }

  Follower follower() {
    return instance.follower();
  }

  ConfiguredInputs configuredInputs() {
    return configuredInputs;
  }

  Sources sources() {
    return sources;
  }

  /** This app's unfinished resize, or {@link Signal#NONE}. */
  Signal resizeIn(ControlView view) {
    Signal signal = view.signal();
    return !signal.isFinished() && signal.applications().contains(application)
        ? signal
        : Signal.NONE;
  }

  /** Whether the thread still has tasks from before its app was last frozen. */
  boolean hasMissedFreeze(ControlView view) {
    return stamp != Stamp.NONE && stamp.signal < view.lastFreeze(application);
  }

  void sendsWith(Producer<?, ?> used) {
    producer = used;
  }

  @SuppressWarnings("unchecked")
  private @Nullable Object handle(
      String method, Object[] arguments, Supplier<@Nullable Object> call) {
    switch (method) {
      case "poll":
        return poll((Duration) arguments[0]);
      case "resume":
        holdback.resume((Collection<TopicPartition>) arguments[0]);
        return null;
      case "unsubscribe":
        holdback.retain(Set.of());
        return call.get();
      case "currentLag":
        // A join would wait for ever for the records behind the cut.
        TopicPartition partition = (TopicPartition) arguments[0];
        return holdback.holds(partition) && resizeIn(follower().view()).cut().containsKey(partition)
            ? OptionalLong.of(0)
            : call.get();
      case "metrics":
        return alarm.beside((Map<?, ?>) requireNonNull(call.get()));
      default:
        return call.get();
    }
  }

  private ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    POLLING.set(this);
    ControlView view;
    try {
      view = follower().current(RETRY);
    } catch (TimeoutException outage) {
      // A stock app outlasts any outage, and can be closed during one.
      LOG.warn("This thread reads nothing for now. {}", outage.getMessage());
      return ConsumerRecords.empty();
    }
    Signal resize = resizeIn(view);
    if (isOutdated(view)) {
      askForRebalance(resize);
    } else if (!memberId.isEmpty()) {
      report(resize);
    }
    alarm.check();
    boolean busy = !resize.isFinished() || stamp.temporary;
    if (busy) {
      instance.hurry();
    } else {
      sources.close();
    }
    ConsumerRecords<byte[], byte[]> records = consumer.poll(instance.pollTimeout(timeout));
    idle.noteRead(records.partitions());
    return records.isEmpty()
        ? records
        : guard.withoutRerouted(holdback.filter(records, guard::passing));
  }

  private boolean isOutdated(ControlView view) {
    Signal resize = resizeIn(view);
    return hasMissedFreeze(view)
        || (resize.isFinished()
            ? stamp.temporary
            : resize.assignment() > Math.max(stamp.signal, 0));
  }

  private void askForRebalance(Signal resize) {
    if (!memberId.isEmpty() && System.nanoTime() - rebalanceAllowedAt >= 0) {
      if (resize.stage() == Signal.Stage.COPY) {
        learnOfGrowth(resize);
      }
      consumer.enforceRebalance("Stayput resize");
      rebalanceAllowedAt = System.nanoTime() + RETRY.toNanos();
    }
  }

  /**
   * A leader starts a rebalance of its own when it hears of new partitions, and others take a
   * heartbeat to join. Asking about one of them now makes the coming rebalance serve for both.
   */
  private void learnOfGrowth(Signal resize) {
    List<TopicPartition> last = new ArrayList<>();
    for (String topic : consumer.subscription()) {
      Layout to = resize.to(topic);
      if (to != null) {
        last.add(new TopicPartition(topic, to.partitions().orElseThrow() - 1));
      }
    }
    try {
      consumer.beginningOffsets(last, METADATA_WAIT);
    } catch (TimeoutException ignored) {
      // It costs only that rebalance.
    }
  }

  /** Takes note of a finished rebalance. */
  void assigned(Stamp made, List<TopicPartition> partitions, String id) {
    follower().awaitOffset(made.controlOffset, Instance.PATIENCE);
    stamp = made;
    // A partition that was lost and is assigned again starts afresh.
    holdback.retain(consumer.assignment());
    holdback.retain(partitions);
    idle.retain(consumer.assignment());
    if (made != Stamp.NONE) {
      rebalanceAllowedAt = System.nanoTime();
    }
    if (!id.equals(memberId)) {
      leave();
      memberId = id;
    }
    reportedSignal = -1;
  }

  private void report(Signal resize) {
    boolean warmsUp = resize.stage() == Signal.Stage.COPY && !resize.targets().isEmpty();
    if (warmsUp && !instance.warmUp().isWarm(resize)) {
      return;
    }
    Map<TopicPartition, Long> reached =
        resize.targets().isEmpty() ? Map.of() : Positions.reached(consumer, resize.targets());
    // A report that an outage has swallowed would keep the tool waiting.
    boolean due = !resize.isFinished() && System.nanoTime() - reportedAt > RETRY.toNanos();
    if (reportedSignal == resize.id() && reached.keySet().equals(reportedTargets) && !due) {
      return;
    }
    if (!resize.isFinished() && !idle.commit()) {
      return;
    }
    reportedAt = System.nanoTime();
    if (producer != null && resize.stage() == Signal.Stage.DRAIN) {
      producer.flush();
    }
    Map<String, String> configured = new HashMap<>();
    consumer.subscription().stream()
        .filter(topic -> !layouts.followsCluster(topic))
        .forEach(topic -> configured.put(topic, layouts.layoutOf(topic).toString()));
    follower()
        .write(
            new MemberReport(
                    memberId, application, configured, keys.hasDeserializer(), resize.id(), reached)
                .toRecord());
    reportedSignal = resize.id();
    reportedTargets = reached.keySet();
  }

  private void leave() {
    if (!memberId.isEmpty()) {
      follower().write(ControlRecord.removal(MemberReport.key(memberId)));
    }
  }

  private void close() {
    POLLING.remove();
    leave();
    sources.close();
    alarm.close();
    keys.close();
    instance.release();
  }
}
