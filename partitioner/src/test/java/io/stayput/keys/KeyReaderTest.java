package io.stayput.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.stayput.StayputPartitioner;
import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.placement.UnreadableKeyException;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.Deserializer;
import org.junit.jupiter.api.Test;

final class KeyReaderTest {
  private static final int PARTITIONS = 1_000;
  private static final Placement BY_TENANT = Layout.parse("jump key=tenant").placement(PARTITIONS);
  private static final Placement PLAIN = Layout.parse("jump").placement(PARTITIONS);
  private static final Cluster CLUSTER =
      new Cluster(
          "",
          List.of(),
          IntStream.range(0, PARTITIONS)
              .mapToObj(number -> new PartitionInfo("orders", number, null, null, null))
              .collect(Collectors.toList()),
          Set.of(),
          Set.of());

  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final Map<String, Object> settings =
      new HashMap<>(
          Map.of(
              "stayput.layout.orders",
              "jump key=tenant",
              "stayput.key.deserializer",
              Json.class.getName(),
              "calls",
              calls));

  @Test
  void aProducerUsesTheObjectAndOtherwiseTheBytes() {
    settings.put("unset", null);
    settings.put("url", "the client's");
    settings.put("stayput.key.deserializer.url", "its own");
    int expected = PLAIN.partition("acme".getBytes(UTF_8));

    try (StayputPartitioner plugin = plugin()) {
      assertThat(partition(plugin, Map.of("tenant", "acme"), key("acme"))).isEqualTo(expected);
      assertThat(calls).containsExactly("key, its own");

      assertThat(partition(plugin, key("acme"), key("acme"))).isEqualTo(expected);
      assertThat(partition(plugin, Map.of("renamed", "acme"), key("acme"))).isEqualTo(expected);
    }
    assertThat(calls).containsExactly("key, its own", "orders", "orders", "closed");
  }

  @Test
  void bytesAreNeverHashedRaw() {
    assertThatIllegalStateException().isThrownBy(() -> BY_TENANT.partition(key("acme")));
    assertThatExceptionOfType(UnreadableKeyException.class)
        .isThrownBy(() -> partition(plugin(), "{", "{".getBytes(UTF_8)))
        .withMessageContainingAll("orders", "key=tenant", "rejects it");

    settings.remove(KeyReader.DESERIALIZER);
    assertThatExceptionOfType(DeserializerException.class)
        .isThrownBy(() -> partition(plugin(), key("acme"), key("acme")))
        .withMessageContaining("Set stayput.key.deserializer");
    assertThatExceptionOfType(UnreadableKeyException.class)
        .isThrownBy(() -> partition(plugin(), Map.of("id", 1), key("acme")))
        .withMessageContaining("'tenant' is missing");
  }

  @Test
  void aWrongDeserializerStopsTheProducerAtItsStart() {
    for (String name : List.of("com.example.Absent", String.class.getName())) {
      settings.put(KeyReader.DESERIALIZER, name);
      assertThatExceptionOfType(DeserializerException.class)
          .isThrownBy(this::plugin)
          .withMessageContainingAll(name, "class path");
    }
  }

  @Test
  void anOutageIsNotBlamedOnTheKey() {
    Map<Exception, Class<? extends Exception>> meanings =
        Map.of(
            new ConnectException(), DeserializerException.class,
            new IOException("closed"), DeserializerException.class,
            new TimeoutException(), DeserializerException.class,
            new Rest(503), DeserializerException.class,
            new Rest(401), DeserializerException.class,
            new Rest(404), UnreadableKeyException.class,
            new EOFException(), UnreadableKeyException.class,
            new IndexOutOfBoundsException(), UnreadableKeyException.class);
    meanings.forEach(
        (failure, meaning) -> {
          settings.put("failure", failure);
          assertThatExceptionOfType(meaning)
              .as("%s", failure)
              .isThrownBy(() -> bound().partition(key("acme")));
        });
  }

  @Test
  void messagesHoldNoCredentials() {
    settings.put("schema.registry.url", "https://ann:s3cr/et@registry.example");
    settings.put("stayput.key.deserializer.basic.auth.user.info", "bob:hunter2");
    settings.put("bearer.auth.token", "t0ken");
    settings.put("failure", new IOException("https://ann:s3cr/et@registry.example hunter2 t0ken"));

    assertThatExceptionOfType(DeserializerException.class)
        .isThrownBy(() -> bound().partition(key("acme")))
        .withMessageContaining("https://[hidden]@registry.example [hidden] [hidden])")
        .withNoCause();
  }

  @Test
  void manyThreadsShareADeserializerThatIsNotThreadSafe() {
    settings.remove("calls");
    Placement placement = bound();
    ForkJoinPool threads = new ForkJoinPool(16);

    var wrong =
        threads.submit(
            () ->
                IntStream.range(0, 20_000)
                    .parallel()
                    .filter(
                        i ->
                            placement.partition(key("t" + i))
                                != PLAIN.partition(("t" + i).getBytes(UTF_8)))
                    .count());

    assertThat(wrong.join()).isZero();
    threads.shutdown();
  }

  @Test
  void aLayoutWithKeyIsNotKafkas() {
    assertThat(RecordedLayout.placesLikeKafka(Layout.parse("murmur2 key=id partitions=4")))
        .isFalse();
  }

  private Placement bound() {
    return new KeyReader(settings).bind(BY_TENANT, "orders");
  }

  private StayputPartitioner plugin() {
    StayputPartitioner plugin = new StayputPartitioner();
    plugin.configure(settings);
    return plugin;
  }

  private static int partition(StayputPartitioner plugin, Object key, byte[] bytes) {
    return plugin.partition("orders", key, bytes, null, null, CLUSTER);
  }

  private static byte[] key(String tenant) {
    return ("{\"id\":1,\"tenant\":\"" + tenant + "\"}").getBytes(UTF_8);
  }

  /** Has the shape of Confluent's RestClientException. */
  public static final class Rest extends Exception {
    private final int status;

    Rest(int status) {
      super("HTTP " + status);
      this.status = status;
    }

    public int getStatus() {
      return status;
    }
  }

  /** Reuses its result, so that two threads in one instance would mix their keys. */
  public static final class Json implements Deserializer<Object> {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final Map<String, Object> reused = new HashMap<>();
    private Map<String, ?> settings;

    @Override
    public void configure(Map<String, ?> given, boolean isKey) {
      settings = Map.copyOf(given);
      note((isKey ? "key, " : "value, ") + given.get("url"));
    }

    @Override
    public Object deserialize(String topic, byte[] data) {
      note(topic);
      if (settings.containsKey("failure")) {
        throw new SerializationException("Failed", (Exception) settings.get("failure"));
      }
      try {
        MAPPER.readerForUpdating(reused).readValue(data);
        return reused;
      } catch (IOException e) {
        throw new SerializationException(e);
      }
    }

    @Override
    public void close() {
      note("closed");
    }

    @SuppressWarnings("unchecked")
    private void note(String call) {
      if (settings.containsKey("calls")) {
        ((List<String>) settings.get("calls")).add(call);
      }
    }
  }
}
