package io.stayput.acceptance.workload;

import static org.apache.kafka.streams.CloseOptions.GroupMembershipOperation.LEAVE_GROUP;

import io.stayput.acceptance.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.ConsumerGroupState;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;

/** All that the fixtures do differently when they are loaded with Kafka Streams 3.9. */
public final class StreamsVersion {
  private static final boolean OLD = KafkaStreams.class.getResource("CloseOptions.class") == null;
  private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

  private StreamsVersion() {}

  /** The versions of Streams and of its clients, by the metrics of each instance closed so far. */
  public static Set<String> reported() {
    return Set.copyOf(REPORTED);
  }

  static boolean lacks(Enum<?> featureOrTrait) {
    return OLD
        && Set.of(Feature.WITH_HEADERS, Trait.HEADER_STORES, Trait.STREAMS_PROTOCOL)
            .contains(featureOrTrait);
  }

  /** What an app needs for {@link #leave} to work. */
  static Map<String, Object> settings() {
    return OLD ? Map.of("main.consumer.internal.leave.group.on.close", true) : Map.of();
  }

  /** Closes an instance, and has it leave its group. */
  static void leave(KafkaStreams instance, Duration limit) {
    instance.metrics().values().stream()
        .filter(metric -> metric.metricName().name().equals("version"))
        .forEach(metric -> REPORTED.add(String.valueOf(metric.metricValue())));
    if (OLD) {
      instance.close(limit);
    } else {
      instance.close(CloseOptions.groupMembershipOperation(LEAVE_GROUP).withTimeout(limit));
    }
  }

  @SuppressWarnings({"deprecation", "removal"})
  static boolean isStable(String group) throws Exception {
    if (OLD) {
      var described = TestCluster.admin().describeConsumerGroups(List.of(group)).all().get();
      return described.get(group).state() == ConsumerGroupState.STABLE;
    }
    for (var listed : TestCluster.admin().listGroups().all().get()) {
      if (listed.groupId().equals(group)) {
        return listed.groupState().orElse(null) == GroupState.STABLE;
      }
    }
    return false;
  }
}
