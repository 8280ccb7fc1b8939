package io.stayput.resize.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.test.TestRecord;

/**
 * Every reader gets every store's real records, cut short, lengthened or overwritten, and noise.
 */
class DamagedBytesTest {
  private static final Placement FROM = Layout.parse("murmur2").placement(1);
  private static final Placement TO = Layout.parse("jump").placement(1_000_000);
  private static final int[] LENGTHS = {
    0, 1, -1, -2, -3, 1 << 30, Integer.MAX_VALUE, Integer.MAX_VALUE - 3, Integer.MIN_VALUE
  };
  private static final List<TestRecord<byte[], byte[]>> REAL = new ArrayList<>();

  @BeforeContainer
  static void runTheStores() {
    try (RealChangelogs stores = new RealChangelogs("DEFAULT")) {
      for (String key : List.of("", "k", "customer-42")) {
        Headers headers = new RecordHeaders().add("trace", key.getBytes(UTF_8));
        stores
            .send(key.getBytes(UTF_8), new byte[] {1, 2, 3}, 1_800_000_000_000L, headers)
            .values()
            .forEach(REAL::addAll);
      }
    }
    REAL.removeIf(record -> record.value() == null);
  }

  @Property(seed = "1", tries = 10_000)
  void damagedRecords(@ForAll Random random) {
    TestRecord<byte[], byte[]> real = REAL.get(random.nextInt(REAL.size()));
    boolean keyIsWhole = random.nextBoolean();
    byte[] key = keyIsWhole ? real.key() : damaged(real.key(), random);
    byte[] value = keyIsWhole ? damaged(real.value(), random) : real.value();
    check(key, value, real.headers().toArray());
  }

  @Property(seed = "2", tries = 2_000)
  void noise(@ForAll @Size(max = 40) byte[] key, @ForAll @Size(max = 80) byte[] value) {
    check(key, value, new RecordHeaders().add("v", null).add("v", new byte[] {3}).toArray());
  }

  private static void check(byte[] key, byte[] value, Header[] headers) {
    byte[] keyBefore = key.clone();
    byte[] valueBefore = value.clone();

    for (StoreKind kind : StoreKind.values()) {
      byte[] recordKey = kind.recordKey(key);
      assertThat(kind.place(key, TO))
          .isEqualTo(recordKey == null ? KeyReading.UNREADABLE : TO.partition(recordKey));
      if (recordKey != null) {
        assertThat(new String(key, ISO_8859_1)).contains(new String(recordKey, ISO_8859_1));
      }
    }
    assertThat(StoreKind.isNumbered(key) && StoreKind.WINDOW.recordKey(key) == null).isFalse();

    WindowEnds ends = new WindowEnds(1_000);
    ends.add(key, -1);
    assertThat(ends.mayCloseAfter(1_000, true) || ends.mayCloseAfter(1_000, false)).isFalse();

    byte[] rewritten = Subscriptions.rewrite(key, value, FROM, TO);
    assertThat(Subscriptions.answersOwner(key, rewritten, TO) || rewritten == value).isTrue();
    assertThat(Subscriptions.rewrite(key, rewritten, TO, FROM)).isEqualTo(value);

    byte[] relocated = SuppressBuffers.relocate(value, headers, 7);
    if (relocated != value) {
      int first = Arrays.mismatch(value, relocated);
      int rest = Math.min(value.length, first + Integer.BYTES);
      assertThat(Arrays.equals(value, rest, value.length, relocated, rest, relocated.length))
          .isTrue();
      // What is rewritten must be what Kafka reads as the partition.
      assertThat(ProcessorRecordContext.deserialize(ByteBuffer.wrap(relocated)).partition())
          .isEqualTo(7);
    }

    assertThat(key).isEqualTo(keyBefore);
    assertThat(value).isEqualTo(valueBefore);
  }

  private static byte[] damaged(byte[] whole, Random random) {
    int at = random.nextInt(whole.length + 1);
    ByteBuffer bytes = ByteBuffer.wrap(whole.clone()).position(at);
    return switch (random.nextInt(5)) {
      case 0 -> Arrays.copyOf(whole, at);
      case 1 -> Arrays.copyOfRange(whole, at, whole.length);
      case 2 -> Arrays.copyOf(whole, whole.length + 1 + random.nextInt(16));
      case 3 -> (bytes.hasRemaining() ? bytes.put((byte) random.nextInt()) : bytes).array();
      default ->
          (bytes.remaining() < Integer.BYTES
                  ? bytes
                  : bytes.putInt(LENGTHS[random.nextInt(LENGTHS.length)]))
              .array();
    };
  }
}
