package io.stayput.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.control.Signal.Stage;
import io.stayput.placement.Layout;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The records of a live resize. A later release must read every text here, so none may change. */
class LiveRecordsTest {
  private static final Map<TopicPartition, Long> OFFSETS =
      Map.of(new TopicPartition("in", 0), 7L, new TopicPartition("in", 1), 0L);
  private static final Signal PAUSE =
      Signal.begin(
              3,
              Set.of("app"),
              Set.of("in"),
              Set.of("app-r-repartition"),
              Map.of("in", Layout.parse("jump partitions=1")),
              Map.of("in", Layout.parse("jump partitions=2")))
          .next(Stage.PAUSE);

  @Test
  void signalAndFreeze() {
    List<ControlRecord> records = PAUSE.withCut(OFFSETS).next(Stage.MOVE, OFFSETS).toRecords();

    assertThat(records).hasSize(2);
    assertStored(records.get(0), record -> record, "freeze/app", "assignment=3000002");
    assertStored(
        records.get(1),
        record -> Signal.of(record).toRecords().get(1),
        "resize",
        "applications=app",
        "assignment=3000002",
        "cut.in=0@7,1@0",
        "from.layout.0=jump partitions\\=1",
        "from.topics.0=in",
        "id=3000002",
        "inputs=in",
        "repartitions=app-r-repartition",
        "stage=MOVE",
        "target.in=0@7,1@0",
        "to.layout.0=jump partitions\\=2",
        "to.topics.0=in");
  }

  @Test
  void stages() {
    assertThat(Stream.of(Stage.values()).map(Stage::name))
        .contains("ANNOUNCE", "COPY", "PAUSE", "DRAIN", "FREEZE", "MOVE", "DONE", "ABORTED");
  }

  @Test
  void verdicts() {
    ControlRecord cut = Verdict.cut(PAUSE, OFFSETS).toRecord();
    ControlRecord abort = Verdict.abort(PAUSE).toRecord();

    assertThat(cut.key()).startsWith("verdict/3000001/").isNotEqualTo(abort.key());
    assertThat(Verdict.of(cut).cut()).isEqualTo(OFFSETS);
    assertStored(cut, record -> record, cut.key(), "cut.in=0@7,1@0", "pause=3000001");
    assertStored(abort, record -> record, abort.key(), "pause=3000001");
  }

  @Test
  void lease() {
    assertStored(
        new Lease(
                "H",
                4,
                "shop",
                99,
                Duration.ofSeconds(30),
                Duration.ZERO,
                5,
                List.of("b", "a"),
                List.of("app"),
                List.of())
            .toRecord(),
        record -> Lease.of(record).toRecord(),
        "lease/H",
        "applications=app",
        "duration.ms=30000",
        "groups=",
        "name=shop",
        "obeys=5",
        "serial=4",
        "time=99",
        "topics=a,b");
  }

  @Test
  void leaseOfAProducer() {
    Duration delivery = Duration.ofMinutes(3);
    assertStored(
        new Lease(
                "H",
                4,
                "shop",
                99,
                Duration.ofSeconds(30),
                delivery,
                5,
                List.of("a"),
                List.of(),
                List.of())
            .toRecord(),
        record -> Lease.of(record).toRecord(),
        "lease/H",
        "applications=",
        "delivery.ms=180000",
        "duration.ms=30000",
        "groups=",
        "name=shop",
        "obeys=5",
        "serial=4",
        "time=99",
        "topics=a");
  }

  @Test
  void memberReport() {
    assertStored(
        new MemberReport("M", "app", Map.of("in", "jump"), true, 5, OFFSETS).toRecord(),
        record -> MemberReport.of(record).toRecord(),
        "member/M",
        "application=app",
        "decodes.keys=true",
        "layout.in=jump",
        "reached.in=0@7,1@0",
        "signal=5");
  }

  private static void assertStored(
      ControlRecord record,
      UnaryOperator<ControlRecord> readAndWrite,
      String key,
      String... lines) {
    byte[] value = (String.join("\n", lines) + "\nversion=1").getBytes(UTF_8);
    ControlRecord stored =
        ControlRecord.of(new ConsumerRecord<>("control", 0, 0, key.getBytes(UTF_8), value));

    assertThat(
            Stream.of(record, readAndWrite.apply(stored)).map(it -> it.toProducerRecord("control")))
        .allSatisfy(
            written -> {
              assertThat(written.key()).asString(UTF_8).isEqualTo(key);
              assertThat(written.value()).asString(UTF_8).isEqualTo(new String(value, UTF_8));
            });
  }
}
