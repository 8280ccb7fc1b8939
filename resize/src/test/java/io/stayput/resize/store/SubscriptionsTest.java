package io.stayput.resize.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.nio.ByteBuffer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.internals.foreignkeyjoin.SubscriptionWrapper;
import org.apache.kafka.streams.kstream.internals.foreignkeyjoin.SubscriptionWrapper.Instruction;
import org.apache.kafka.streams.kstream.internals.foreignkeyjoin.SubscriptionWrapperSerde;

/** Kafka's own serde writes and reads every value here. */
class SubscriptionsTest {
  private static final Placement FROM = Layout.parse("murmur2").placement(5);
  private static final Placement TO = Layout.parse("jump").placement(7);
  private static final Serde<SubscriptionWrapper<Bytes>> SERDE =
      new SubscriptionWrapperSerde<>(() -> "topic", Serdes.Bytes());

  @Property(seed = "1")
  void onlyThePartitionChanges(
      @ForAll @Size(max = 30) byte[] foreign,
      @ForAll @Size(max = 30) byte[] primary,
      @ForAll boolean hashed,
      @ForAll Instruction instruction) {
    byte[] key = key(foreign, primary);
    byte[] value = value(primary, hashed, instruction, 1, FROM.partition(primary));

    byte[] rewritten = Subscriptions.rewrite(key, value, FROM, TO);

    assertThat(rewritten).isEqualTo(value(primary, hashed, instruction, 1, TO.partition(primary)));
    assertThat(Subscriptions.answersOwner(key, rewritten, TO)).isTrue();
    assertThat(Subscriptions.answersOwner(key, value, TO))
        .isEqualTo(FROM.partition(primary) == TO.partition(primary));
  }

  @Property(seed = "2")
  void versionZeroNamesNoPartition(
      @ForAll @Size(max = 30) byte[] primary, @ForAll boolean hashed, @ForAll Instruction what) {
    byte[] key = key(new byte[3], primary);
    byte[] value = value(primary, hashed, what, 0, null);

    assertThat(Subscriptions.answersOwner(key, value, TO)).isTrue();
    assertThat(Subscriptions.rewrite(key, value, FROM, TO)).isSameAs(value);
  }

  @Property(seed = "3")
  void whatIsNotUnderstoodIsNeverRewritten(
      @ForAll @Size(max = 30) byte[] primary, @ForAll Instruction what) {
    byte[] key = key(new byte[3], primary);
    byte[] placedOtherwise = value(primary, true, what, 1, 100);
    byte[] laterVersion = value(primary, true, what, 1, FROM.partition(primary));
    laterVersion[0] = 2;
    byte[] ofAnotherKey = value(new byte[31], true, what, 1, FROM.partition(primary));

    for (byte[] value : new byte[][] {placedOtherwise, laterVersion, ofAnotherKey, {}, {1}}) {
      assertThat(Subscriptions.answersOwner(key, value, TO)).isFalse();
      assertThat(Subscriptions.rewrite(key, value, FROM, TO)).isSameAs(value);
    }
  }

  static SubscriptionWrapper<Bytes> read(byte[] value) {
    return SERDE.deserializer().deserialize("topic", new RecordHeaders(), value);
  }

  private static byte[] key(byte[] foreign, byte[] primary) {
    return ByteBuffer.allocate(Integer.BYTES + foreign.length + primary.length)
        .putInt(foreign.length)
        .put(foreign)
        .put(primary)
        .array();
  }

  private static byte[] value(
      byte[] primary, boolean hashed, Instruction instruction, int version, Integer partition) {
    long[] hash = hashed ? new long[] {-1, 42} : null;
    var value =
        new SubscriptionWrapper<>(
            hash, instruction, Bytes.wrap(primary), (byte) version, partition);
    return SERDE.serializer().serialize("topic", new RecordHeaders(), value);
  }
}
