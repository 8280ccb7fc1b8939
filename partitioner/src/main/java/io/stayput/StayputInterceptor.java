package io.stayput;

import io.stayput.control.Follower;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Tells {@link StayputPartitioner} when records have landed, which a resize under load must wait
 * for. With {@code stayput.layout=cluster} it must be the last of {@code interceptor.classes}.
 */
public final class StayputInterceptor implements ProducerInterceptor<Object, Object> {
  /** A producer configures its partitioner and then its interceptors, on one thread. */
  private static final ThreadLocal<Follower> PARTITIONERS = new ThreadLocal<>();

  private @Nullable Follower follower;

  /**
   * Refuses a producer's settings unless this interceptor can tell when its records have landed.
   */
  static void require(Map<String, ?> settings) {
    requireLast(settings);
    requireAllAcks(settings);
  }

  /** A cut is taken at the high watermark, and a record with fewer acks may lie beyond that. */
  private static void requireAllAcks(Map<String, ?> settings) {
    Object given = settings.get(ProducerConfig.ACKS_CONFIG);
    // The default was 1 before Kafka 3.0.
    Object acks =
        given != null
            ? given
            : ProducerConfig.configDef().defaultValues().get(ProducerConfig.ACKS_CONFIG);
    if (!List.of("all", "-1").contains(String.valueOf(acks).strip())) {
      throw new ConfigException(
          "stayput.layout=cluster needs acks=all, not "
              + acks
              + ". Otherwise a record that the old layout placed can appear behind a resize's cut.");
    }
  }

  private static void requireLast(Map<String, ?> settings) {
    String name = ProducerConfig.INTERCEPTOR_CLASSES_CONFIG;
    Object value = settings.get(name);
    List<?> all =
        value == null ? List.of() : (List<?>) ConfigDef.parseType(name, value, ConfigDef.Type.LIST);
    Object last = all.isEmpty() ? "" : all.get(all.size() - 1);
    if (!last.equals(StayputInterceptor.class)
        && !last.equals(StayputInterceptor.class.getName())) {
      throw new ConfigException(
          "stayput.layout=cluster needs "
              + name
              + "="
              + StayputInterceptor.class.getName()
              + ", after any other interceptors. Without it, a resize cannot tell when this producer's records have landed.");
    }
  }

  static void expect(@Nullable Follower partitioners) {
    PARTITIONERS.set(partitioners);
  }

  @Override
  public void configure(Map<String, ?> settings) {
    follower = PARTITIONERS.get();
    PARTITIONERS.remove();
    if (follower == null && LayoutConfig.of(settings).followsCluster()) {
      throw new ConfigException(
          "stayput.layout=cluster needs "
              + ProducerConfig.PARTITIONER_CLASS_CONFIG
              + "="
              + StayputPartitioner.class.getName()
              + " beside this interceptor.");
    }
  }

  @Override
  public ProducerRecord<Object, Object> onSend(ProducerRecord<Object, Object> record) {
    if (follower != null) {
      follower.lane(record.topic()).enter();
    }
    return record;
  }

  @Override
  public void onAcknowledgement(@Nullable RecordMetadata metadata, @Nullable Exception failure) {
    if (follower != null && metadata != null) {
      follower.lane(metadata.topic()).leave();
    }
  }

  @Override
  public void close() {}
}
