package io.stayput.resize.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.control.ControlRecord;
import io.stayput.control.Cut;
import io.stayput.control.Heartbeat;
import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.resize.plan.Scope;
import io.stayput.resize.store.StoreKind;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** What the control topic holds. A later release must read every text here, so none may change. */
class StoredFormatTest {
  private static final Layout FROM = Layout.parse("murmur2 partitions=3");
  private static final Layout TO = Layout.parse("slots adopt=murmur2:3 partitions=5");

  @Test
  void layout() {
    assertStored(
        new RecordedLayout("orders", "ID", TO).toRecord(),
        record -> RecordedLayout.of(record).toRecord(),
        "layout/orders",
        """
        layout=slots adopt\\=murmur2\\:3 partitions\\=5
        topic.id=ID
        version=1""");
  }

  @Test
  void cut() {
    assertStored(
        new Cut("orders", "ID", 7, FROM, TO, List.of(10L, 0L, 12L), 99).toRecord(),
        record -> Cut.of(record).toRecord(),
        "cut/orders/7",
        """
        exact.after=99
        from=murmur2 partitions\\=3
        offsets=10,0,12
        to=slots adopt\\=murmur2\\:3 partitions\\=5
        topic.id=ID
        version=1""");
  }

  @Test
  void heartbeat() {
    assertStored(
        new Heartbeat(99, "Verifying").toRecord(),
        record -> Heartbeat.of(record).toRecord(),
        "heartbeat",
        "activity=Verifying\ntime=99\nversion=1");
  }

  @Test
  void journal() {
    String json =
        """
        {"number":7,"phase":"TOMBSTONE","live":false,"loose":false,"startedAt":99,"scope":{\
        "layout":{"from":"jump partitions=3","to":"jump partitions=5"},\
        "internalLayout":{"from":"murmur2 partitions=3","to":"murmur2 partitions=5"},\
        "inputs":["orders"],"repartitions":["app-r-repartition"],\
        "stores":[{"topic":"app-s-changelog","role":"CHANGELOG","lineage":"EITHER","kind":null,"primaryMoves":false}],\
        "sources":{"app":["orders"]}},\
        "stores":{"app-s-changelog":{"kind":"window","internal":true,"copied":{\
        "digest":{"entries":4,"sum":-5},\
        "movement":{"keys":4,"movedKeys":2,"movedRecords":3,"movedBytes":30},"startOffsets":8}}},\
        "commits":{"app":22}}""";

    assertStored(
        new ControlRecord("journal", Map.of("json", json)),
        record -> Journal.of(record).toRecord(),
        "journal",
        "json=" + json.replace(":", "\\:").replace("=", "\\=") + "\nversion=1");
  }

  @Test
  void namesInTheJournal() {
    assertThat(
            Stream.of(Phase.values(), Scope.Role.values(), Scope.Lineage.values())
                .flatMap(Stream::of)
                .map(Enum::name))
        .contains(
            "GROW",
            "COPY",
            "CUT",
            "DRAIN",
            "FREEZE",
            "TOMBSTONE",
            "VERIFY",
            "RELEASE",
            "DONE",
            "ABORTED",
            "CHANGELOG",
            "FIXED",
            "RECORDS",
            "INPUT",
            "INTERNAL",
            "EITHER");
    assertThat(Stream.of(StoreKind.values()).map(StoreKind::text))
        .contains(
            "key-value",
            "versioned",
            "window",
            "session",
            "outer-join",
            "windowed-suppress",
            "grace-buffer",
            "subscription");
  }

  private static void assertStored(
      ControlRecord record,
      Function<ControlRecord, ControlRecord> readAndWrite,
      String key,
      String value) {
    ControlRecord stored =
        ControlRecord.of(
            new ConsumerRecord<>("control", 0, 0, key.getBytes(UTF_8), value.getBytes(UTF_8)));
    for (ControlRecord written : List.of(record, readAndWrite.apply(stored))) {
      assertThat(written.key()).isEqualTo(key);
      assertThat(written.toProducerRecord("control").value()).asString(UTF_8).isEqualTo(value);
    }
  }
}
