package io.stayput;

import io.stayput.control.ControlView;
import io.stayput.control.Follower;
import io.stayput.control.PlacedKey;
import io.stayput.placement.Layout;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * Finds routes under the layouts recorded in the cluster, and waits while a resize pauses.
 * Thread-safe.
 */
@SuppressWarnings("ReferenceEquality") // A view is replaced only when it changes.
final class ClusterRoutes implements AutoCloseable {
  /** Connect and exactly-once Streams retry for ever, and no resize can wait for that. */
  private static final Duration LONGEST_DELIVERY = Duration.ofMinutes(5);

  private final LayoutConfig config;
  private final Follower follower;
  private final boolean shared;
  private final Duration maxBlock;
  private volatile Bound bound;

  ClusterRoutes(Map<String, ?> settings, LayoutConfig config, Routes configured) {
    StayputInterceptor.require(settings);
    this.config = config;
    this.maxBlock = millis(settings, ProducerConfig.MAX_BLOCK_MS_CONFIG, Duration.ofMinutes(1));
    Duration delivery =
        millis(settings, ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Duration.ofMinutes(2));
    this.bound = new Bound(ControlView.EMPTY, configured);
    this.shared = Follower.offered().isPresent();
    this.follower =
        Follower.offered()
            .orElseGet(() -> new Follower(settings, config.controlTopic(), config.lease()));
    // A record that has been placed may wait for buffer memory, and then for a broker.
    follower.deliversWithin(Collections.min(List.of(maxBlock.plus(delivery), LONGEST_DELIVERY)));
    StayputInterceptor.expect(follower);
  }

  private static Duration millis(Map<String, ?> settings, String name, Duration kafkaDefault) {
    Object value = settings.get(name);
    return value == null
        ? kafkaDefault
        : Duration.ofMillis(Long.parseLong(value.toString().strip()));
  }

  Route of(String topic, Cluster cluster) {
    ControlView view = follower.admit(topic, maxBlock);
    Bound current = bound;
    if (current.view != view) {
      current = new Bound(view, current.routes.with(new Recorded(view)));
      bound = current;
    }
    return current.routes.of(topic, cluster);
  }

  /**
   * Only a Streams app's producer, which shares its follower, is ever told to place by other bytes.
   */
  byte @Nullable [] placedKey(byte @Nullable [] key) {
    return shared ? PlacedKey.or(key) : key;
  }

  @Override
  public void close() {
    StayputInterceptor.expect(null);
    if (!shared) {
      follower.close();
    }
  }

  private static final class Bound {
    final ControlView view;
    final Routes routes;

    Bound(ControlView view, Routes routes) {
      this.view = view;
      this.routes = routes;
    }
  }

  private final class Recorded implements Routes.Layouts {
    private final ControlView view;

    Recorded(ControlView view) {
      this.view = view;
    }

    @Override
    public Layout of(String topic, Cluster cluster) {
      return Objects.requireNonNullElseGet(recorded(topic, cluster), () -> config.layoutOf(topic));
    }

    /**
     * The producer looks up a partition that its metadata lacks, so a layout may be ahead of it.
     */
    @Override
    public int partitionCount(String topic, Cluster cluster) {
      Layout recorded = recorded(topic, cluster);
      return recorded == null
          ? Routes.Layouts.super.partitionCount(topic, cluster)
          : recorded.partitions().orElseThrow();
    }

    private @Nullable Layout recorded(String topic, Cluster cluster) {
      // An app with the supplier may change its placement only when its state has moved.
      return shared || config.followsCluster(topic)
          ? view.layout(topic, cluster.topicId(topic).toString())
          : null;
    }
  }
}
