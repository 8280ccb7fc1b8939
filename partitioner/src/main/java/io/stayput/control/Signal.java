package io.stayput.control;

import io.stayput.placement.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What the latest resize asks of producers and apps. Immutable. Each step replaces the last. */
public final class Signal {
  public static final String KEY = "resize";

  /** What a cluster that has never seen a resize says. */
  public static final Signal NONE =
      begin(0, Set.of(), Set.of(), Set.of(), Map.of(), Map.of()).next(Stage.DONE);

  /** An app's last freeze has a record of its own, since it must outlast later resizes' signals. */
  static final String FREEZE_PREFIX = "freeze/";

  private static final long STEPS = 1_000_000;

  /** The stages, in their usual order. Their names are stored. */
  public enum Stage {
    /** Layouts are pinned to their counts, so that growth moves nothing. */
    ANNOUNCE,
    /** The topics have grown. Tasks of unused partitions run as standbys. */
    COPY,
    /** Producers hold back their records for the inputs until there is a verdict. */
    PAUSE,
    /** Apps process up to the cut. */
    DRAIN,
    /** All tasks become standbys. */
    FREEZE,
    /** As {@link #FREEZE}, and a thread that has missed the freeze may no longer write. */
    MOVE,
    DONE,
    ABORTED;

    boolean freezes() {
      return this == FREEZE || this == MOVE;
    }

    boolean finishes() {
      return this == DONE || this == ABORTED;
    }
  }

  private final Parties parties;
  private final long id;
  private final Stage stage;
  private final long assignment;
  private final Map<TopicPartition, Long> cut;
  private final Map<TopicPartition, Long> targets;

  private Signal(
      Parties parties,
      long id,
      Stage stage,
      long assignment,
      Map<TopicPartition, Long> cut,
      Map<TopicPartition, Long> targets) {
    this.parties = parties;
    this.id = id;
    this.stage = stage;
    this.assignment = assignment;

    this.cut = Map.copyOf(cut);
    this.targets = Map.copyOf(targets);
  }

  /**
   * The first signal of a resize.
   *
   * @param repartitions all of the apps' repartition topics, resized or not
   * @param from the layout of each resized topic, changelogs included
   */
  public static Signal begin(
      long resize,
      Set<String> applications,
      Set<String> inputs,
      Set<String> repartitions,
      Map<String, Layout> from,
      Map<String, Layout> to) {
    Parties parties = new Parties(applications, inputs, repartitions, from, to);
    return new Signal(parties, resize * STEPS, Stage.ANNOUNCE, 0, Map.of(), Map.of());
  }

  public Signal next(Stage next) {
    return next(next, Map.of());
  }

  /** The signal after this one. Apps answer it with those of the targets that they have reached. */
  public Signal next(Stage next, Map<TopicPartition, Long> nextTargets) {
    boolean reassigns =
        next.freezes() != stage.freezes()
            || next.finishes()
            || (stage == Stage.ANNOUNCE && next != Stage.ANNOUNCE);
    return new Signal(parties, id + 1, next, reassigns ? id + 1 : assignment, cut, nextTargets);
  }

  Signal withCut(Map<TopicPartition, Long> offsets) {
    return new Signal(parties, id, stage, assignment, offsets, targets);
  }

  static Signal of(ControlRecord record) {
    Parties parties =
        new Parties(
            Set.copyOf(record.list("applications")),
            Set.copyOf(record.list("inputs")),
            Set.copyOf(record.list("repartitions")),
            layouts(record, "from."),
            layouts(record, "to."));
    return new Signal(
        parties,
        record.number("id"),
        Stage.valueOf(record.text("stage")),
        record.number("assignment"),
        record.offsets("cut."),
        record.offsets("target."));
  }

  /** A layout is stored once, with its topics, because one with pins can be long. */
  private static Map<String, Layout> layouts(ControlRecord record, String prefix) {
    Map<String, Layout> layouts = new HashMap<>();
    record
        .section(prefix + "layout.")
        .forEach(
            (number, text) -> {
              Layout layout = Layout.parse(text);
              record.list(prefix + "topics." + number).forEach(topic -> layouts.put(topic, layout));
            });
    return layouts;
  }

  private static void putLayouts(
      Map<String, String> fields, String prefix, Map<String, Layout> layouts) {
    Map<String, List<String>> topics = new TreeMap<>();
    new TreeMap<>(layouts)
        .forEach(
            (topic, layout) ->
                topics.computeIfAbsent(layout.toString(), text -> new ArrayList<>()).add(topic));
    int number = 0;
    for (Map.Entry<String, List<String>> layout : topics.entrySet()) {
      fields.put(prefix + "layout." + number, layout.getKey());
      fields.put(prefix + "topics." + number++, ControlRecord.join(layout.getValue()));
    }
  }

  /** The records that send this signal, in order. */
  public List<ControlRecord> toRecords() {
    List<ControlRecord> records = new ArrayList<>();
    if (stage == Stage.MOVE) {
      for (String application : parties.applications) {
        records.add(
            new ControlRecord(
                FREEZE_PREFIX + application, Map.of("assignment", Long.toString(assignment))));
      }
    }
    records.add(toRecord());
    return records;
  }

  private ControlRecord toRecord() {
    Map<String, String> fields = new HashMap<>();
    fields.put("id", Long.toString(id));
    fields.put("stage", stage.name());
    fields.put("assignment", Long.toString(assignment));

    fields.put("applications", ControlRecord.join(new TreeSet<>(parties.applications)));
    fields.put("inputs", ControlRecord.join(new TreeSet<>(parties.inputs)));
    fields.put("repartitions", ControlRecord.join(new TreeSet<>(parties.repartitions)));
    putLayouts(fields, "from.", parties.from);
    putLayouts(fields, "to.", parties.to);
    ControlRecord.putOffsets(fields, "cut.", cut);
    ControlRecord.putOffsets(fields, "target.", targets);
    return new ControlRecord(KEY, fields);
  }

  /** Higher for each later signal, across resizes. */
  public long id() {
    return id;
  }

  /** The number of the resize. */
  public long resize() {
    return id / STEPS;
  }

  public Stage stage() {
    return stage;
  }

  /** The id of the last signal that asked for another assignment of tasks. */
  public long assignment() {
    return assignment;
  }

  public boolean isFinished() {
    return stage.finishes();
  }

  public boolean isFrozen() {
    return stage.freezes();
  }

  public Set<String> applications() {
    return parties.applications;
  }

  public Set<String> inputs() {
    return parties.inputs;
  }

  public Set<String> repartitions() {
    return parties.repartitions;
  }

  /** A resized topic's layout before, or null for any other topic. */
  public @Nullable Layout from(String topic) {
    return parties.from.get(topic);
  }

  /** A resized topic's layout after, or null for any other topic. */
  public @Nullable Layout to(String topic) {
    return parties.to.get(topic);
  }

  /** The cut in every partition of the inputs, or nothing if it is yet to come. */
  public Map<TopicPartition, Long> cut() {
    return cut;
  }

  public Map<TopicPartition, Long> targets() {
    return targets;
  }

  /** What stays the same through one resize. */
  private static final class Parties {
    final Set<String> applications;
    final Set<String> inputs;
    final Set<String> repartitions;
    final Map<String, Layout> from;
    final Map<String, Layout> to;

    Parties(
        Set<String> applications,
        Set<String> inputs,
        Set<String> repartitions,
        Map<String, Layout> from,
        Map<String, Layout> to) {
      this.applications = Set.copyOf(applications);
      this.inputs = Set.copyOf(inputs);
      this.repartitions = Set.copyOf(repartitions);
      this.from = Map.copyOf(from);
      this.to = Map.copyOf(to);
    }
  }
}
