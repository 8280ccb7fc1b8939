package io.stayput.control;

import static java.util.Objects.requireNonNull;

import io.stayput.placement.Layout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * What the control topic means, up to some record. Immutable. Every client and the tool derive it
 * in this one way, from the whole log or from a compacted one, so they agree on who won a race.
 */
public final class ControlView {
  public static final ControlView EMPTY = new ControlView(Facts.NONE, Signal.NONE, null);

  private final Facts facts;
  private final Signal written;
  private final @Nullable Verdict verdict;
  private final Signal signal;
  private final boolean paused;

  private ControlView(Facts facts, Signal written, @Nullable Verdict verdict) {
    this.facts = facts;
    this.written = written;
    this.verdict = verdict;

    boolean decided = verdict != null && verdict.pause() == written.id();
    this.signal = decided ? written.withCut(requireNonNull(verdict).cut()) : written;
    this.paused = written.stage() == Signal.Stage.PAUSE && !decided;
  }

  /** The view after one more record: this very one if the record changes nothing. */
  public ControlView after(ControlRecord record) {
    String key = record.key();
    Facts next = facts.after(record);
    if (!next.equals(facts)) {
      return new ControlView(next, written, verdict);
    }
    if (record.isRemoval()) {
      return this;
    }
    if (key.equals(Signal.KEY)) {
      return new ControlView(facts, Signal.of(record), verdict);
    }
    if (key.startsWith(Verdict.PREFIX)) {
      Verdict later = Verdict.of(record);
      return verdict != null && verdict.pause() >= later.pause()
          ? this
          : new ControlView(facts, written, later);
    }
    return this;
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
    RecordedLayout recorded = facts.layouts.get(topic);
    if (recorded == null || !isSameTopic(recorded.topicId(), topicId)) {
      return null;
    }
    // The record of the new layout follows the verdict, and may not be there yet.
    return isJustCut(topic) ? signal.to(topic) : recorded.layout();
  }

  private boolean isJustCut(String topic) {
    return signal.stage() == Signal.Stage.PAUSE
        && !signal.cut().isEmpty()
        && signal.inputs().contains(topic);
  }

  /** Whether a layout is recorded under this name, be it for an earlier topic. */
  public boolean mentions(String topic) {
    return facts.layouts.containsKey(topic);
  }

  /** How many partitions the layout recorded under this name uses, or all if there is none. */
  public int usedPartitions(String topic) {
    RecordedLayout recorded = facts.layouts.get(topic);
    return recorded == null ? Integer.MAX_VALUE : recorded.layout().partitions().orElseThrow();
  }

  /** The topic's cuts, oldest first. */
  public List<Cut> cuts(String topic, String topicId) {
    Map<Long, Cut> cuts = new TreeMap<>();
    RecordedLayout recorded = facts.layouts.get(topic);
    if (recorded != null && isJustCut(topic)) {
      cuts.put(signal.resize(), Cut.of(signal, topic, recorded.topicId()));
    }
    facts.cuts.values().stream()
        .filter(cut -> cut.topic().equals(topic))
        .forEach(cut -> cuts.put(cut.resize(), cut));
    return cuts.values().stream()
        .filter(cut -> isSameTopic(cut.topicId(), topicId))
        .collect(Collectors.toList());
  }

  /** The stretches of the topic whose misplaced records have been sent again. */
  public List<Reroute> reroutes(String topic, String topicId) {
    return facts.reroutes.isEmpty()
        ? List.of()
        : facts.reroutes.values().stream()
            .filter(
                reroute -> reroute.topic().equals(topic) && isSameTopic(reroute.topicId(), topicId))
            .collect(Collectors.toList());
  }

  public Optional<AppCounts> counts(String application) {
    return Optional.ofNullable(facts.counts.get(application));
  }

  /** The assignment that last froze the app. A thread with an older one has missed a resize. */
  public long lastFreeze(String application) {
    return facts.freezes.getOrDefault(application, 0L);
  }

  /** Old clients do not learn topic ids. */
  private static boolean isSameTopic(String recordedId, String topicId) {
    return recordedId.equals(topicId) || topicId.equals(Uuid.ZERO_UUID.toString());
  }
}
