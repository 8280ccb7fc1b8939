package io.stayput.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.control.Signal.Stage;
import io.stayput.placement.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Every reader of the control topic must come to the same view, whatever compaction has done. */
class ControlViewTest {
  private static final String TOPIC = "orders";
  private static final List<String> APPS = List.of("billing", "shipping");
  private static final Layout FROM = Layout.parse("jump partitions=1");
  private static final Layout TO = Layout.parse("jump partitions=2");
  private static final Map<TopicPartition, Long> ENDS = Map.of(new TopicPartition(TOPIC, 0), 7L);

  private final Signal pause = begin(1, "billing").next(Stage.PAUSE);
  private final ControlView paused =
      ControlView.EMPTY.after(layout(FROM)).after(pause.toRecords().get(0));

  @Test
  void aCutThatComesFirstCounts() {
    ControlView view =
        paused.after(Verdict.cut(pause, ENDS).toRecord()).after(Verdict.abort(pause).toRecord());

    assertThat(paused.isPaused()).isTrue();
    assertThat(view.isPaused()).isFalse();
    assertThat(view.signal().cut()).isEqualTo(ENDS);
    assertThat(view.layout(TOPIC, "ID")).isEqualTo(TO);
  }

  @Test
  void anAbortThatComesFirstCounts() {
    ControlView view =
        paused.after(Verdict.abort(pause).toRecord()).after(Verdict.cut(pause, ENDS).toRecord());

    assertThat(view.isPaused()).isFalse();
    assertThat(view.signal().cut()).isEmpty();
    assertThat(view.layout(TOPIC, "ID")).isEqualTo(FROM);
  }

  @Test
  void aLateVerdictOnAnEarlierPauseDecidesNothing() {
    Signal second = pause.next(Stage.COPY).next(Stage.PAUSE);
    ControlView view =
        paused.after(second.toRecords().get(0)).after(Verdict.abort(pause).toRecord());
    ControlView cut =
        view.after(Verdict.cut(second, ENDS).toRecord()).after(Verdict.abort(pause).toRecord());

    assertThat(view.isPaused()).isTrue();
    assertThat(cut.signal().cut()).isEqualTo(ENDS);
  }

  @Test
  void aCompactedLogGivesTheViewOfTheWholeOne() {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      List<ControlRecord> log = history(random);
      for (int end = 1; end <= log.size(); end++) {
        List<ControlRecord> whole = log.subList(0, end);
        assertThat(meaning(compacted(whole, random.nextInt(end + 1))))
            .as("seed %d, %d records", seed, end)
            .isEqualTo(meaning(whole));
      }
    }
  }

  /** Three resizes, whose pauses the tool and the producers race to decide. */
  private static List<ControlRecord> history(Random random) {
    List<ControlRecord> log = new ArrayList<>(List.of(layout(FROM)));
    for (int resize = 1; resize <= 3; resize++) {
      Signal signal = begin(resize, APPS.get(random.nextInt(APPS.size())));
      List<ControlRecord> verdicts = new ArrayList<>();
      while (signal.cut().isEmpty()) {
        signal = send(log, send(log, signal.next(Stage.COPY)).next(Stage.PAUSE));
        List<ControlRecord> race =
            Arrays.asList(Verdict.cut(signal, ENDS).toRecord(), Verdict.abort(signal).toRecord());
        Collections.shuffle(race, random);
        log.addAll(race);
        verdicts.addAll(race);
        signal = view(log).signal();
      }
      log.add(layout(TO));
      for (Stage stage : List.of(Stage.DRAIN, Stage.FREEZE, Stage.MOVE, Stage.DONE)) {
        signal = send(log, signal.next(stage));
      }
      verdicts.forEach(verdict -> log.add(ControlRecord.removal(verdict.key())));
      assertThat(view(log).lastFreeze(signal.applications().iterator().next()))
          .isEqualTo(signal.id() - 2);
    }
    return log;
  }

  /** Before {@code cleaned}, only each key's last record stays, unless it is a removal. */
  private static List<ControlRecord> compacted(List<ControlRecord> log, int cleaned) {
    Map<String, ControlRecord> latest = new LinkedHashMap<>();
    for (ControlRecord record : log.subList(0, cleaned)) {
      latest.remove(record.key());
      if (!record.isRemoval()) {
        latest.put(record.key(), record);
      }
    }
    List<ControlRecord> kept = new ArrayList<>(latest.values());
    kept.addAll(log.subList(cleaned, log.size()));
    return kept;
  }

  private static List<Object> meaning(List<ControlRecord> log) {
    ControlView view = view(log);
    return Arrays.asList(
        view.signal().id(),
        view.signal().cut(),
        view.isPaused(),
        view.layout(TOPIC, "ID"),
        view.lastFreeze(APPS.get(0)),
        view.lastFreeze(APPS.get(1)));
  }

  private static ControlView view(List<ControlRecord> log) {
    ControlView view = ControlView.EMPTY;
    for (ControlRecord record : log) {
      view = view.after(record);
    }
    return view;
  }

  private static Signal send(List<ControlRecord> log, Signal signal) {
    log.addAll(signal.toRecords());
    return signal;
  }

  private static Signal begin(int resize, String app) {
    return Signal.begin(
        resize, Set.of(app), Set.of(TOPIC), Set.of(), Map.of(TOPIC, FROM), Map.of(TOPIC, TO));
  }

  private static ControlRecord layout(Layout layout) {
    return new RecordedLayout(TOPIC, "ID", layout).toRecord();
  }
}
