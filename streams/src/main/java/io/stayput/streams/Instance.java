package io.stayput.streams;

import io.stayput.LayoutConfig;
import io.stayput.control.Follower;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** What the clients of one running {@code KafkaStreams} share. It closes with the last of them. */
final class Instance {
  /** How long a stream thread waits for the control topic before it fails. */
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final Duration HURRIED_POLL = Duration.ofMillis(5);

  /** Long enough for warm tasks to become active after a release. */
  private static final Duration HURRY = Duration.ofSeconds(3);

  private static final Set<Instance> RUNNING = ConcurrentHashMap.newKeySet();

  private final List<Object> cluster;
  private final Follower follower;
  private final WarmUp warmUp;
  private final Map<String, String> topicIds = new ConcurrentHashMap<>();
  private int clients = 1;
  private volatile long hurriesUntil = System.nanoTime();

  Instance(Map<String, Object> config, LayoutConfig layouts) {
    this.cluster = clusterOf(config, layouts);
    this.follower = new Follower(config, layouts.controlTopic(), layouts.lease());
    this.warmUp = new WarmUp(follower, this::pollTimeout);
    RUNNING.add(this);
  }

  static List<Object> clusterOf(Map<String, ?> config, LayoutConfig layouts) {
    Object servers =
        ConfigDef.parseType(
            CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
            config.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG),
            ConfigDef.Type.LIST);
    return Arrays.asList(servers, layouts.controlTopic());
  }

  /**
   * This stream thread's instance, or else any in this process that follows the same control topic.
   */
  static @Nullable Instance following(List<Object> cluster) {
    Member member = Member.ofThisThread();
    if (member != null) {
      return member.instance();
    }
    return RUNNING.isEmpty()
        ? null
        : RUNNING.stream()
            .filter(instance -> instance.cluster.equals(cluster))
            .findAny()
            .orElse(null);
  }

  Follower follower() {
    return follower;
  }

  WarmUp warmUp() {
    return warmUp;
  }

  /** Shortens the polls for a while. Streams hands tasks between its threads only between polls. */
  void hurry() {
    hurriesUntil = System.nanoTime() + HURRY.toNanos();
  }

  Duration pollTimeout(Duration wanted) {
    return System.nanoTime() - hurriesUntil < 0 && wanted.compareTo(HURRIED_POLL) > 0
        ? HURRIED_POLL
        : wanted;
  }

  /** The ids of the topics that the app reads, which tell whether a recorded layout is theirs. */
  Map<String, String> topicIds() {
    return topicIds;
  }

  /** Adds a client, unless the instance has closed. */
  synchronized boolean retain() {
    return clients > 0 && ++clients > 0;
  }

  synchronized void release() {
    if (--clients == 0) {
      RUNNING.remove(this);
      follower.close();
    }
  }
}
