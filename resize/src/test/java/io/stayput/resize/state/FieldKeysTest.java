package io.stayput.resize.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.stayput.keys.DeserializerException;
import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.store.StoreKind;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.Deserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Finding a store's kind when its keys must be decoded. */
final class FieldKeysTest {
  private static final int SCHEMA = 7;
  private static final int SCHEMA_WHILE_DOWN = 8;
  private static final long NOW = 1_700_000_000_000L;
  private static final String FIELDS = "slots key=name";

  private final Scratch scratch = new Scratch();
  private final AtomicInteger failedLookUps = new AtomicInteger();
  private final KeyReader keys =
      new KeyReader(Map.of(KeyReader.DESERIALIZER, Framed.class, "failures", failedLookUps));

  @AfterEach
  void close() {
    scratch.close();
  }

  @ParameterizedTest
  @EnumSource(
      names = {"VERSIONED", "SUBSCRIPTION"},
      mode = EnumSource.Mode.EXCLUDE)
  void theDataNamesOneKindWithoutFloodingTheRegistry(StoreKind kind) {
    for (String from : List.of("murmur2", FIELDS)) {
      failedLookUps.set(0);
      StoreState store = read(from, filled(kind, from));

      assertThat(store.fitting()).extracting(Reading::kind).containsExactly(kind);
      assertThat(store.closest().kind()).isEqualTo(kind);
      assertThat(failedLookUps).hasValueLessThanOrEqualTo(5 * Undecodable.PATIENCE);
    }
  }

  @Test
  void aLiveKeyThatTheNewLayoutCannotReadFitsNoReading() {
    Logs logs = filled(StoreKind.KEY_VALUE, "murmur2");
    byte[] stray = "stray".getBytes(UTF_8);
    int partition = Layout.parse("murmur2").placement(3).partition(stray);
    logs.append(partition, entry(stray));

    StoreState store = read("murmur2", logs);
    assertThat(store.fitting()).isEmpty();
    assertThat(store.undecodable()).get().asString().contains("stray", "changelog");

    logs.append(partition, Entry.tombstone(stray, NOW));
    assertThat(read("murmur2", logs).fitting()).hasSize(1);
  }

  @Test
  void anOutageIsAnErrorAndNoMisfit() {
    Logs logs = filled(StoreKind.KEY_VALUE, FIELDS);
    logs.append(0, entry(framed(SCHEMA_WHILE_DOWN, "late")));

    assertThatExceptionOfType(DeserializerException.class).isThrownBy(() -> read(FIELDS, logs));
  }

  private StoreState read(String from, Logs logs) {
    Route route =
        new Route(Layout.parse(from).placement(3), Layout.parse(FIELDS).placement(5))
            .bind(keys, "changelog");
    List<Reading> readings =
        StoreKind.candidates("changelog", List.of()).stream()
            .map(kind -> new Reading(kind, route))
            .toList();
    StoreState store =
        new StoreState(new StoreSpec("changelog", readings, false, false, null, true), scratch);
    logs.feed(store);
    return store;
  }

  private Logs filled(StoreKind kind, String layout) {
    Placement placement = keys.bind(Layout.parse(layout).placement(3), "input");
    Logs logs = new Logs(5);
    for (int i = 0; i < 2_000; i++) {
      byte[] key = framed(SCHEMA, "customer-" + i);
      long time = NOW + i * 1_000L;
      ByteBuffer stored = ByteBuffer.allocate(key.length + 16);
      switch (kind) {
        case WINDOW -> stored.put(key).putLong(time).putInt(0);
        case SESSION -> stored.put(key).putLong(time).putLong(time);
        case OUTER_JOIN -> stored.putLong(time).put((byte) 1).put(key);
        case WINDOWED_SUPPRESS -> stored.put(key).putLong(time);
        case GRACE_BUFFER -> stored.put((byte) 0).putLong(time).put(key).putInt(i);
        default -> stored.put(key);
      }
      logs.append(
          placement.partition(key), entry(Arrays.copyOf(stored.array(), stored.position())));
    }
    return logs;
  }

  private static Entry entry(byte[] key) {
    return new Entry(key, new byte[1], NOW, new Header[0]);
  }

  private static byte[] framed(int schema, String name) {
    return ByteBuffer.allocate(6 + name.length())
        .put((byte) 0)
        .putInt(schema)
        .put((byte) name.length())
        .put(name.getBytes(UTF_8))
        .array();
  }

  /** Like Avro's, it ignores what follows the key. */
  public static final class Framed implements Deserializer<Object> {
    private AtomicInteger failedLookUps;

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
      failedLookUps = (AtomicInteger) settings.get("failures");
    }

    @Override
    public Object deserialize(String topic, byte[] data) {
      ByteBuffer bytes = ByteBuffer.wrap(data);
      if (bytes.get() != 0) {
        throw new SerializationException("Unknown magic byte");
      }
      int schema = bytes.getInt();
      if (schema == SCHEMA_WHILE_DOWN) {
        throw new SerializationException(new ConnectException());
      }
      if (schema != SCHEMA) {
        failedLookUps.incrementAndGet();
        throw new SerializationException("No such schema");
      }
      byte[] name = new byte[bytes.get()];
      bytes.get(name);
      return Map.of("name", new String(name, UTF_8));
    }
  }
}
