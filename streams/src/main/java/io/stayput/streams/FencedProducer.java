package io.stayput.streams;

import io.stayput.StayputInterceptor;
import io.stayput.StayputPartitioner;
import io.stayput.control.Follower;
import io.stayput.control.PlacedKey;
import io.stayput.control.Wrapper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/**
 * A stream thread's producer: it follows the layouts, and refuses a thread that has missed a
 * freeze.
 */
final class FencedProducer {
  private final Producer<byte[], byte[]> producer;
  private final Follower follower;

  private FencedProducer(Producer<byte[], byte[]> producer, Follower follower) {
    this.producer = producer;
    this.follower = follower;
  }

  @SuppressWarnings("unchecked")
  static Producer<byte[], byte[]> create(
      Map<String, Object> config,
      Instance instance,
      Function<Map<String, Object>, Producer<byte[], byte[]>> factory) {
    Map<String, Object> own = withPlugins(config);
    Producer<byte[], byte[]> producer = instance.follower().shareWith(() -> factory.apply(own));
    return Wrapper.of(
        Producer.class,
        producer,
        instance::release,
        new FencedProducer(producer, instance.follower())::handle);
  }

  private static Map<String, Object> withPlugins(Map<String, Object> config) {
    Object partitioner = config.get(ProducerConfig.PARTITIONER_CLASS_CONFIG);
    if (partitioner != null && !StreamPartitioners.names(partitioner, StayputPartitioner.class)) {
      throw new ConfigException(
          ProducerConfig.PARTITIONER_CLASS_CONFIG,
          partitioner,
          "StayputClientSupplier sets its own partitioner. Remove this setting.");
    }
    String setting = ProducerConfig.INTERCEPTOR_CLASSES_CONFIG;
    List<Object> interceptors =
        new ArrayList<>(
            (List<?>)
                ConfigDef.parseType(
                    setting, config.getOrDefault(setting, List.of()), ConfigDef.Type.LIST));
    interceptors.removeIf(
        interceptor -> StreamPartitioners.names(interceptor, StayputInterceptor.class));
    interceptors.add(StayputInterceptor.class);
    Map<String, Object> own = new HashMap<>(config);
    own.put(ProducerConfig.PARTITIONER_CLASS_CONFIG, StayputPartitioner.class);
    own.put(setting, interceptors);
    return own;
  }

  @SuppressWarnings("unchecked")
  private @Nullable Object handle(
      String method, Object[] arguments, Supplier<@Nullable Object> call) {
    if (!method.equals("send")) {
      return call.get();
    }
    Member member = Member.ofThisThread();
    if (member != null) {
      member.sendsWith(producer);
      if (member.hasMissedFreeze(follower.current(Instance.PATIENCE))) {
        // With this cause, Streams drops the thread's tasks and joins the group again.
        throw new KafkaException(
            new ProducerFencedException(
                "This thread stalled through a resize, and its state has moved."));
      }
    }
    ProducerRecord<byte[], byte[]> record = (ProducerRecord<byte[], byte[]>) arguments[0];
    byte[] key = LayoutPartitioner.takePlacedKey(record.topic());
    if (key != null && record.partition() != null) {
      // A cut may have come since a stream partitioner chose, so the producer chooses again.
      arguments[0] =
          new ProducerRecord<>(
              record.topic(),
              null,
              record.timestamp(),
              record.key(),
              record.value(),
              record.headers());
      return PlacedKey.during(key, call);
    }
    return call.get();
  }
}
