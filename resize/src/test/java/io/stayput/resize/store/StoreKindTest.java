package io.stayput.resize.store;

import static io.stayput.resize.store.StoreKind.GRACE_BUFFER;
import static io.stayput.resize.store.StoreKind.KEY_VALUE;
import static io.stayput.resize.store.StoreKind.OUTER_JOIN;
import static io.stayput.resize.store.StoreKind.SESSION;
import static io.stayput.resize.store.StoreKind.SUBSCRIPTION;
import static io.stayput.resize.store.StoreKind.VERSIONED;
import static io.stayput.resize.store.StoreKind.WINDOW;
import static io.stayput.resize.store.StoreKind.WINDOWED_SUPPRESS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.control.InternalTopics;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.Refusal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreKindTest {
  /** So many partitions that a wrong reading cannot agree by chance. */
  private static final Placement PLACEMENT = Layout.parse("jump").placement(1_000_000);

  private static final Map<String, StoreKind> KINDS =
      Map.ofEntries(
          entry("table", KEY_VALUE),
          entry("versioned", VERSIONED),
          entry("window", WINDOW),
          entry("sliding", WINDOW),
          entry("final-window", WINDOW),
          entry("session", SESSION),
          entry("final-session", SESSION),
          entry("held-store", KEY_VALUE),
          entry("held-window-store", WINDOWED_SUPPRESS),
          entry("held-session-store", SESSION),
          entry("j-outer-this-join-store", WINDOW),
          entry("j-outer-other-join-store", WINDOW),
          entry("j-outer-shared-join-store", OUTER_JOIN),
          entry("grace-Buffer", GRACE_BUFFER));

  @ParameterizedTest
  @ValueSource(strings = {"DEFAULT", "HEADERS"})
  void readsWhatKafkasOwnStoresLog(String storeFormat) {
    Random random = new Random(storeFormat.length());
    Set<String> seen = new HashSet<>();
    try (RealChangelogs stores = new RealChangelogs(storeFormat)) {
      for (int i = 0; i < 60; i++) {
        byte[] key = bytes(random, i);
        byte[] foreignKey = bytes(random, 1 + random.nextInt(20));
        RecordHeaders headers = new RecordHeaders();
        for (int n = random.nextInt(3); n > 0; n--) {
          headers.add("v" + n, n == 1 ? null : bytes(random, 5));
        }
        // No window closes, so all that is logged belongs to this key.
        stores
            .send(key, foreignKey, 1_800_000_000_000L + random.nextInt(600_000), headers)
            .forEach(
                (store, records) -> {
                  seen.add(store);
                  records.forEach(record -> checkRecord(store, record, key, foreignKey));
                });
      }
    }
    assertThat(seen).containsAll(KINDS.keySet()).filteredOn(StoreKindTest::isJoins).hasSize(2);
  }

  @Test
  void textIsOnlyEverAPlainKey() {
    byte[] key = "customer-00000000-0000-0000-0000-000000000042".getBytes(UTF_8);
    assertThat(StoreKind.values())
        .filteredOn(kind -> kind.place(key, PLACEMENT) != KeyReading.UNREADABLE)
        .containsExactly(KEY_VALUE, VERSIONED);
  }

  @Test
  void aStoreThatIsOnlyNamedLikeAJoinsIsReadAsAnyOther() {
    String changelog = "app-user-subscription-store-changelog";
    assertThat(StoreKind.candidates(changelog, List.of("app-x-subscription-response-topic")))
        .contains(KEY_VALUE)
        .doesNotContain(SUBSCRIPTION);
    assertThat(StoreKind.candidates(changelog, List.of("app-user-subscription-response-topic")))
        .containsExactly(SUBSCRIPTION);
  }

  @Test
  void parsesKindsAndExtractors() {
    for (StoreKind kind : StoreKind.values()) {
      assertThat(KeyReading.parse(kind.text().toUpperCase(Locale.ROOT))).isSameAs(kind);
    }
    KeyReading extractor = KeyReading.parse(DropFirstByte.class.getName());
    assertThat(extractor.place(new byte[] {9, 1, 2}, PLACEMENT))
        .isEqualTo(PLACEMENT.partition(new byte[] {1, 2}));
    assertThatThrownBy(() -> extractor.place(new byte[0], PLACEMENT))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("DropFirstByte failed");
    assertThatThrownBy(() -> KeyReading.parse("windows"))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("'windows'", "key-value, versioned, window");
  }

  /** A user's key extractor. */
  public static final class DropFirstByte implements Function<byte[], byte[]> {
    @Override
    public byte[] apply(byte[] key) {
      return Arrays.copyOfRange(key, 1, key.length);
    }
  }

  private static void checkRecord(
      String store, TestRecord<byte[], byte[]> record, byte[] key, byte[] foreignKey) {
    StoreKind kind = isJoins(store) ? SUBSCRIPTION : KINDS.get(store);
    assertThat(kind.place(record.key(), PLACEMENT))
        .as(store)
        .isEqualTo(PLACEMENT.partition(kind == SUBSCRIPTION ? foreignKey : key));
    if (kind == WINDOW) {
      assertThat(StoreKind.isNumbered(record.key())).as(store).isEqualTo(store.startsWith("j-"));
    }
    byte[] value = record.value();
    if (value == null) {
      return;
    }
    if (kind == SUBSCRIPTION) {
      Placement single = Layout.parse("jump").placement(1);
      byte[] rewritten = Subscriptions.rewrite(record.key(), value, single, PLACEMENT);
      assertThat(SubscriptionsTest.read(rewritten).primaryPartition())
          .isEqualTo(PLACEMENT.partition(key));
    }
    Header[] headers = record.headers().toArray();
    byte[] relocated = SuppressBuffers.relocate(value, headers, 7);
    if (store.startsWith("held")) {
      assertThat(ProcessorRecordContext.deserialize(ByteBuffer.wrap(relocated)).partition())
          .isEqualTo(7);
      assertThat(SuppressBuffers.relocate(relocated, headers, 0)).isEqualTo(value);
      for (int length = 0; length < value.length; length++) {
        byte[] other = Arrays.copyOf(value, length);
        assertThat(SuppressBuffers.relocate(other, headers, 7)).isSameAs(other);
      }
      assertThat(SuppressBuffers.relocate(value, new Header[0], 7)).isSameAs(value);
    } else {
      assertThat(relocated).as(store).isSameAs(value);
    }
  }

  private static boolean isJoins(String store) {
    return InternalTopics.isSubscriptions(
        "app-" + store + "-changelog", List.of("app-named-subscription-registration-topic"));
  }

  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
