package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.acceptance.workload.TopicRecords;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ObjIntConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Spoils a single entry after the engine's own checks, as a fault in one of its steps would, and
 * shows that the checkers of the live tests and of the soak notice.
 */
@Tag("slow")
class BrokenStepIT {
  private static final int ADDED_PARTITION = 2;

  @Test
  void aCopyThatWasLeftOut() {
    assertCaught((copy, origin) -> write(copy, ADDED_PARTITION, null), "met partial state");
  }

  @Test
  void aCopyOfAnOlderValue() {
    assertCaught(
        (copy, origin) ->
            write(copy, ADDED_PARTITION, String.valueOf(Integer.parseInt(copy.value()) - 1)),
        "met partial state");
  }

  @Test
  void aTombstoneThatWasLeftOut() {
    assertCaught((copy, origin) -> write(copy, origin, copy.value()), "one owner per key");
  }

  /** {@code damage} gets the last copy of a moved key, and the partition that it came from. */
  private static void assertCaught(
      ObjIntConsumer<ConsumerRecord<String, String>> damage, String verdict) {
    try (Drill drill = new Drill()) {
      AtomicReference<String> key = new AtomicReference<>();
      drill.resize(
          ADDED_PARTITION + 1,
          Map.of(
              Moment.RELEASE,
              () -> {
                var changelog =
                    new TopicPartition(drill.live.id() + "-plain-changelog", ADDED_PARTITION);
                var copies = TopicRecords.readFrom(Map.of(changelog, 0L));
                var copy = copies.get(copies.size() - 1);
                key.set(copy.key());
                damage.accept(copy, Input.owner("murmur2 partitions=2", copy.key()));
              }));
      int seen = events(drill, key.get());
      drill.live.app().awaitThat("gets the key again", () -> events(drill, key.get()) > seen);

      // The more lenient of the two judgements.
      assertThatThrownBy(drill.live::assertExactButForRepeats)
          .hasMessageContainingAll(verdict, key.get());
    }
  }

  private static int events(Drill drill, String key) {
    return (int)
        TopicRecords.readAll(drill.live.input()).stream()
            .filter(event -> event.key().equals(key))
            .count();
  }

  private static void write(ConsumerRecord<String, String> copy, int partition, String value) {
    TopicRecords.write(
        Map.of(), List.of(new ProducerRecord<>(copy.topic(), partition, copy.key(), value)));
  }
}
