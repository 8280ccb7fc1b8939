package io.stayput.streams;

import io.stayput.LayoutConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/**
 * Lets a Kafka Streams app follow {@code stayput resize} while it runs, and stops it on a record
 * that lies in a partition that does not own its key.
 *
 * <pre>
 * default.client.supplier=io.stayput.streams.StayputClientSupplier
 * stayput.layout=cluster
 * </pre>
 *
 * <p>Code that passes a supplier of its own to {@code KafkaStreams} passes {@code new
 * StayputClientSupplier(own)} instead. Outside a resize, Kafka's own assignor places the tasks.
 */
public final class StayputClientSupplier implements KafkaClientSupplier {
  /** A standby that becomes active waits out its last fetch, which by default takes 500 ms. */
  private static final int RESTORE_FETCH_WAIT_MILLIS = 50;

  private final KafkaClientSupplier clients;
  private final Map<List<Object>, Instance> instances = new HashMap<>();

  public StayputClientSupplier() {
    this(new PlainClients());
  }

  /** Wraps the clients of another supplier, which must pass on the settings that it is given. */
  public StayputClientSupplier(KafkaClientSupplier clients) {
    this.clients = clients;
  }

  @Override
  public Admin getAdmin(Map<String, Object> config) {
    return VisibleTopics.limit(clients.getAdmin(config));
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
    return withInstance(
        config, instance -> FencedProducer.create(config, instance, clients::getProducer));
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
    return withInstance(config, instance -> Member.create(config, instance, clients));
  }

  @Override
  public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
    Map<String, Object> own = new HashMap<>(config);
    own.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, RESTORE_FETCH_WAIT_MILLIS);
    return withInstance(
        config,
        instance -> instance.warmUp().watch(clients.getRestoreConsumer(own), instance::release));
  }

  @Override
  public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
    return clients.getGlobalConsumer(config);
  }

  /** The client that {@code create} makes must release the instance when it closes. */
  private synchronized <T> T withInstance(
      Map<String, Object> config, Function<Instance, T> create) {
    LayoutConfig layouts = LayoutConfig.of(config);
    List<Object> cluster = Instance.clusterOf(config, layouts);
    Instance instance = instances.get(cluster);
    if (instance == null || !instance.retain()) {
      instance = new Instance(config, layouts);
      instances.put(cluster, instance);
    }
    try {
      return create.apply(instance);
    } catch (RuntimeException e) {
      instance.release();
      throw e;
    }
  }

  private static final class PlainClients implements KafkaClientSupplier {
    @Override
    public Admin getAdmin(Map<String, Object> config) {
      return Admin.create(config);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
      return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
      return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
      return getConsumer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
      return getConsumer(config);
    }
  }
}
