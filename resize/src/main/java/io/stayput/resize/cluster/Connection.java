package io.stayput.resize.cluster;

import io.stayput.keys.KeyReader;
import io.stayput.resize.Refusal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The way to one cluster, from which all of the engine's clients are made. */
public final class Connection implements AutoCloseable {
  private static final int FIRST_ANSWER_MILLIS = 10_000;

  private final Map<String, Object> settings;
  private final KeyReader keys;
  private final Admin admin;
  private final Set<AclOperation> clusterRights;
  private final Map<String, Integer> partitionCounts = new ConcurrentHashMap<>();

  public Connection(Map<String, ?> clientConfig) {
    keys = new KeyReader(clientConfig);
    settings = new HashMap<>(clientConfig);
    // A file that an app uses too must not bring that app's behaviour along.
    List.of(
            "group.id",
            "group.instance.id",
            "group.protocol",
            "interceptor.classes",
            "partitioner.class",
            "retries",
            "transactional.id")
        .forEach(settings::remove);
    settings.putIfAbsent(CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG, 10);
    settings.putIfAbsent(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    settings.putIfAbsent(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    admin = Admin.create(settings);
    try {
      DescribeClusterResult cluster =
          admin.describeCluster(
              new DescribeClusterOptions()
                  .includeAuthorizedOperations(true)
                  .timeoutMs(FIRST_ANSWER_MILLIS));
      clusterRights = Calls.get(cluster.authorizedOperations());
    } catch (RuntimeException e) {
      close();
      if (e instanceof TimeoutException) {
        throw new Refusal(
            "No broker answered at %s within %d seconds. Check --bootstrap-server, and"
                + " --command-config if the cluster needs TLS or SASL.",
            settings.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG), FIRST_ANSWER_MILLIS / 1000);
      }
      throw e;
    }
  }

  /** The settings for further clients, without any app's own. They may hold passwords. */
  public Map<String, Object> settings() {
    return new HashMap<>(settings);
  }

  /** Reads keys for layouts with {@code key=}, by the deserializer that the settings name. */
  public KeyReader keys() {
    return keys;
  }

  Admin admin() {
    return admin;
  }

  /** Notes a count that the cluster has shown, and returns the highest so far for that topic. */
  int mostPartitions(String topicId, int count) {
    return partitionCounts.merge(topicId, count, Math::max);
  }

  /** Without this right, listing the groups silently leaves some out. */
  boolean mayDescribeCluster() {
    return clusterRights == null || clusterRights.contains(AclOperation.DESCRIBE);
  }

  KafkaConsumer<byte[], byte[]> consumer(IsolationLevel isolation, int fetchWaitMillis) {
    return consumer(isolation, fetchWaitMillis, "earliest");
  }

  KafkaConsumer<byte[], byte[]> consumer(
      IsolationLevel isolation, int fetchWaitMillis, String offsetReset) {
    Map<String, Object> config = new HashMap<>(settings);
    config.putIfAbsent(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1 << 20);
    config.putIfAbsent(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 8 << 20);
    config.putIfAbsent(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 2_000);
    config.put(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, 1);
    config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, fetchWaitMillis);
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, isolation.toString());
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, offsetReset);
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** How writes are compressed. A record that only fits its topic compressed must fit again. */
  public String codec() {
    return settings.getOrDefault(ProducerConfig.COMPRESSION_TYPE_CONFIG, "zstd").toString().trim();
  }

  KafkaProducer<byte[], byte[]> producer(String transactionalId, Duration transactionTimeout) {
    Map<String, Object> config = new HashMap<>(settings);
    config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, codec());
    // A request to a broker that hangs must go to the next leader before the transaction times out.
    config.putIfAbsent(
        ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) transactionTimeout.toMillis() / 2);
    config.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 5);
    config.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, 64 << 10);
    config.putIfAbsent(ProducerConfig.SEND_BUFFER_CONFIG, -1);
    config.put(ProducerConfig.LINGER_MS_CONFIG, 5);
    config.put(ProducerConfig.BUFFER_MEMORY_CONFIG, (long) WriteLimits.RECORD_BYTES);
    config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, WriteLimits.RECORD_BYTES);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
    config.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, (int) transactionTimeout.toMillis());
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    keys.close();
  }
}
