package io.stayput.control;

import static java.util.Objects.requireNonNull;

import io.stayput.placement.Layout;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * What the control topic means, up to some record. Immutable. Every client and the tool derive it
 * in this one way, from the whole log or from a compacted one, so they agree on who won a race.
 */
public final class ControlView {
  public static final ControlView EMPTY =
      new ControlView(Map.of(), Map.of(), Signal.NONE, null, Map.of());

  private final Map<String, RecordedLayout> layouts;
  private final Map<String, Cut> cuts;
  private final Signal written;
  private final @Nullable Verdict verdict;
  private final Map<String, Long> freezes;
  private final Signal signal;
  private final boolean paused;

  private ControlView(
      Map<String, RecordedLayout> layouts,
      Map<String, Cut> cuts,
      Signal written,
      @Nullable Verdict verdict,
      Map<String, Long> freezes) {
    this.layouts = layouts;
    this.cuts = cuts;
    this.written = written;
    this.verdict = verdict;
    this.freezes = freezes;
    boolean decided = verdict != null && verdict.pause() == written.id();
    this.signal = decided ? written.withCut(requireNonNull(verdict).cut()) : written;
    this.paused = written.stage() == Signal.Stage.PAUSE && !decided;
  }

  /** The view after one more record: this very one if the record changes nothing. */
  public ControlView after(ControlRecord record) {
    String key = record.key();
    if (key.startsWith(RecordedLayout.PREFIX)) {
      String topic = key.substring(RecordedLayout.PREFIX.length());
      return new ControlView(
          with(layouts, topic, record.isRemoval() ? null : RecordedLayout.of(record)),
          cuts,
          written,
          verdict,
          freezes);
    }
    if (key.startsWith(Cut.PREFIX)) {
      return new ControlView(
          layouts,
          with(cuts, key, record.isRemoval() ? null : Cut.of(record)),
          written,
          verdict,
          freezes);
    }
    if (record.isRemoval()) {
      return this;
    }
    if (key.equals(Signal.KEY)) {
      Signal next = Signal.of(record);
      Map<String, Long> frozen = new HashMap<>(freezes);
      next.applications().forEach(app -> frozen.merge(app, next.freeze(), Math::max));
      return new ControlView(layouts, cuts, next, verdict, frozen);
    }
    if (key.startsWith(Verdict.PREFIX)) {
      Verdict next = Verdict.of(record);
      return verdict != null && verdict.pause() >= next.pause()
          ? this
          : new ControlView(layouts, cuts, written, next, freezes);
    }
    return this;
  }

  private static <V> Map<String, V> with(Map<String, V> map, String key, @Nullable V value) {
    Map<String, V> copy = new HashMap<>(map);
    copy.compute(key, (same, old) -> value);
    return copy;
  }

  /** The latest signal, with the cut as soon as a verdict has made one. */
  public Signal signal() {
    return signal;
  }

  /** Whether a pause is waiting for its verdict. */
  public boolean isPaused() {
    return paused;
  }

  /** The layout by which producers place the topic's records now, or null if none is recorded. */
  public @Nullable Layout layout(String topic, String topicId) {
    RecordedLayout recorded = layouts.get(topic);
    if (recorded == null || !isSameTopic(recorded.topicId(), topicId)) {
      return null;
    }
    // The record of the new layout follows the verdict, and may not be there yet.
    boolean justCut =
        signal.stage() == Signal.Stage.PAUSE
            && !signal.cut().isEmpty()
            && signal.inputs().contains(topic);
    return justCut ? signal.to(topic) : recorded.layout();
  }

  /** Whether a layout is recorded under this name, be it for an earlier topic. */
  public boolean mentions(String topic) {
    return layouts.containsKey(topic);
  }

  /** How many partitions the layout recorded under this name uses, or all if there is none. */
  public int usedPartitions(String topic) {
    RecordedLayout recorded = layouts.get(topic);
    return recorded == null ? Integer.MAX_VALUE : recorded.layout().partitions().orElseThrow();
  }

  /** The topic's cuts, oldest first. */
  public List<Cut> cuts(String topic, String topicId) {
    return cuts.values().stream()
        .filter(cut -> cut.topic().equals(topic) && isSameTopic(cut.topicId(), topicId))
        .sorted(Comparator.comparingLong(Cut::resize))
        .collect(Collectors.toList());
  }

  /** The assignment that last froze the app. A thread with an older one has missed a resize. */
  public long lastFreeze(String application) {
    return freezes.getOrDefault(application, 0L);
  }

  /** Old clients do not learn topic ids. */
  private static boolean isSameTopic(String recordedId, String topicId) {
    return recordedId.equals(topicId) || topicId.equals(Uuid.ZERO_UUID.toString());
  }
}
