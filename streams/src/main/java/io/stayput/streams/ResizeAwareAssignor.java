package io.stayput.streams;

import static java.util.Objects.requireNonNull;

import io.stayput.control.ControlView;
import io.stayput.control.Follower;
import io.stayput.control.Signal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Wraps Kafka Streams' partition assignor. Outside a resize it changes nothing but the partition
 * counts that it shows; during one it has {@link ResizeTaskAssignor} place the tasks.
 *
 * <p>Public only because the consumer makes it by name.
 */
@SuppressWarnings("NullAway.Init") // Set by configure.
public final class ResizeAwareAssignor implements ConsumerPartitionAssignor, Configurable {
  /** The setting that carries the thread's {@link Member}. */
  static final String MEMBER = "__stayput.member__";

  /** The setting that carries the name of Streams' own assignor. */
  static final String WRAPPED = "__stayput.assignor__";

  private Member member;
  private ConsumerPartitionAssignor usual;
  private ConsumerPartitionAssignor resizing;
  private Signal resize = Signal.NONE;

  @Override
  public void configure(Map<String, ?> config) {
    member = (Member) requireNonNull(config.get(MEMBER));
    usual = wrapped(config);
    Map<String, Object> own = new HashMap<>(config);
    own.put(StreamsConfig.TASK_ASSIGNOR_CLASS_CONFIG, ResizeTaskAssignor.class.getName());
    own.put(ResizeTaskAssignor.SIGNAL, (Supplier<Signal>) () -> resize);
    resizing = wrapped(own);
  }

  private static ConsumerPartitionAssignor wrapped(Map<String, ?> config) {
    return ConsumerPartitionAssignor.getAssignorInstances(
            List.of(String.valueOf(config.get(WRAPPED))), new HashMap<>(config))
        .get(0);
  }

  @Override
  public GroupAssignment assign(Cluster metadata, GroupSubscription group) {
    Follower follower = member.follower();
    ControlView view = follower.sync(Instance.PATIENCE);
    resize = member.resizeIn(view);
    boolean temporary = resize.assignment() > 0 && !resize.isFinished();
    VisibleTopics visible = new VisibleTopics(view, resize, member.configuredInputs().counts(view));
    Set<String> topics = new HashSet<>();
    group
        .groupSubscription()
        .values()
        .forEach(subscription -> topics.addAll(subscription.topics()));
    Set<String> limited =
        topics.stream()
            .filter(topic -> view.mentions(topic) || member.configuredInputs().includes(topic))
            .collect(Collectors.toSet());
    Collection<TopicDescription> described = member.sources().describe(limited, visible);
    Cluster shown = visible.limit(metadata, described);
    GroupAssignment assigned =
        visible.showDuring(() -> (temporary ? resizing : usual).assign(shown, group));
    member.sources().placeNewRepartitionTopics(topics, view);
    if (resize.isFinished()) {
      member.configuredInputs().remember(described, visible, view);
    }

    Stamp stamp = new Stamp(view.signal().id(), temporary, follower.nextOffset());
    Map<String, Assignment> stamped = new HashMap<>();
    assigned
        .groupAssignment()
        .forEach(
            (id, assignment) ->
                stamped.put(
                    id,
                    new Assignment(
                        assignment.partitions(), stamp.appendTo(assignment.userData()))));
    return new GroupAssignment(stamped);
  }

  @Override
  public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
    Stamp stamp = Stamp.of(assignment.userData());
    usual.onAssignment(assignment, metadata);
    member.assigned(stamp, assignment.partitions(), metadata.memberId());
  }

  @Override
  public ByteBuffer subscriptionUserData(Set<String> topics) {
    return usual.subscriptionUserData(topics);
  }

  @Override
  public List<RebalanceProtocol> supportedProtocols() {
    return usual.supportedProtocols();
  }

  @Override
  public short version() {
    return usual.version();
  }

  /** The same as Streams' own, so that a rolling restart can add or remove the supplier. */
  @Override
  public String name() {
    return usual.name();
  }
}
