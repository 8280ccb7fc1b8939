package io.stayput.resize.engine;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.stayput.control.ControlRecord;
import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Movement;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.StoreMove;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.plan.Application;
import io.stayput.resize.plan.Change;
import io.stayput.resize.plan.Scope;
import io.stayput.resize.state.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The latest resize, as the control topic keeps it for the run that finishes it. A stored format.
 *
 * @param number one more than that of the resize before
 * @param loose whether live producers switch as they notice the growth, and not at a pause
 * @param stores what is settled about each store, by topic
 * @param commits once finished, the sum of each app's committed offsets
 */
record Journal(
    long number,
    Phase phase,
    boolean live,
    boolean loose,
    long startedAt,
    Scope scope,
    Map<String, StoreNote> stores,
    Map<String, Long> commits) {
  static final String KEY = "journal";

  private static final int NOTE_BYTES = 400;

  /** As in {@code 9999@999999999999,}. */
  private static final int OFFSET_BYTES = 18;

  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * How a store is read, which is fixed before the first write to it.
   *
   * @param internal whether the repartition topics' layout places it
   * @param copied set once all copies are checked, and before the first tombstone
   */
  record StoreNote(String kind, boolean internal, @Nullable Copied copied) {}

  /**
   * A store just before its first tombstone.
   *
   * @param startOffsets the sum of its start offsets as it was read, which shows later retention
   */
  record Copied(Digest digest, Movement movement, long startOffsets) {}

  static Optional<Journal> read(ControlLog control) {
    return control.get(KEY).map(Journal::of);
  }

  static Journal of(ControlRecord record) {
    try {
      return JSON.readValue(record.text("json"), Journal.class);
    } catch (JsonProcessingException e) {
      throw new Refusal(
          "The control topic's record of the last resize is damaged: %s", e.getOriginalMessage());
    }
  }

  ControlRecord toRecord() {
    return new ControlRecord(KEY, Map.of("json", JSON.valueToTree(this).toString()));
  }

  /** An upper bound for any one control record of this resize. */
  long largestRecordBytes() {
    long layoutsAndNames = toRecord().toProducerRecord(KEY).value().length;
    long before = scope.layout().fromCount();
    long most = Math.max(before, scope.layout().toCount());
    long cut = most * scope.inputs().size();
    long warmUp = (most - before) * scope.stores().size();
    long drain = cut + most * scope.allRepartitions().size();
    long offsets = live ? cut + Math.max(warmUp, drain) : most;
    return 2 * layoutsAndNames + (long) NOTE_BYTES * scope.stores().size() + OFFSET_BYTES * offsets;
  }

  Journal in(Phase next) {
    return new Journal(number, next, live, loose, startedAt, scope, stores, commits);
  }

  Journal noting(Map<String, StoreNote> notes) {
    Map<String, StoreNote> all = new TreeMap<>(stores);
    all.putAll(notes);
    return new Journal(number, phase, live, loose, startedAt, scope, all, commits);
  }

  /** Takes the kinds that the user has named since: a live store may have been empty at first. */
  Journal withKinds(List<Application> apps, Hints hints) {
    List<Scope.Store> named = new ArrayList<>();
    for (Scope.Store store : scope.stores()) {
      String kind =
          apps.stream()
              .map(app -> app.declaredKind(store.topic(), hints))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(store.kind());
      named.add(
          new Scope.Store(
              store.topic(), store.role(), store.lineage(), kind, store.primaryMoves()));
    }
    Scope next =
        new Scope(
            scope.layout(),
            scope.internalLayout(),
            scope.inputs(),
            scope.repartitions(),
            named,
            scope.sources());
    return new Journal(number, phase, live, loose, startedAt, next, stores, commits);
  }

  /** The layouts of a resized topic, before and after. */
  Change changeOf(String topic) {
    StoreNote note = stores.get(topic);
    return note != null && note.internal() ? scope.internalLayout() : scope.changeOf(topic);
  }

  Journal finishedAt(Map<String, Long> finalCommits) {
    return new Journal(number, Phase.DONE, live, loose, startedAt, scope, stores, finalCommits);
  }

  /** What the stores that are copied moved, without the flows, which are too many to keep. */
  List<StoreMove> moves() {
    List<StoreMove> moves = new ArrayList<>();
    new TreeMap<>(stores)
        .forEach(
            (topic, note) -> {
              if (note.copied() != null) {
                moves.add(new StoreMove(topic, note.kind(), note.copied().movement(), List.of()));
              }
            });
    return moves;
  }

  boolean finished() {
    return phase == Phase.DONE || phase == Phase.ABORTED;
  }

  /** Whether the request asks for this very resize. */
  boolean answers(ResizeRequest request) {
    Change layout = scope.layout();
    return request.topics().equals(scope.inputs())
        && request.applications().equals(scope.applications())
        && request.partitions() == layout.toCount()
        && request.moveRecords() == !scope.topics(Scope.Role.RECORDS).isEmpty()
        && request.layout().map(from -> sameAlgorithm(from, layout.fromLayout())).orElse(true)
        && request
            .toLayout()
            .map(to -> layout.leadsTo(to) || sameAlgorithm(to, layout.toLayout()))
            .orElse(true);
  }

  private static boolean sameAlgorithm(Layout one, Layout other) {
    return one.withoutPartitions().equals(other.withoutPartitions())
        || (one.withoutPartitions().equals(RecordedLayout.KAFKA_DEFAULT)
            && RecordedLayout.placesLikeKafka(other));
  }

  /** The command that finishes this resize. */
  String command() {
    StringBuilder command = new StringBuilder("stayput resize");
    scope.inputs().forEach(topic -> command.append(" --topic ").append(topic));
    scope.applications().forEach(id -> command.append(" --application-id ").append(id));
    command.append(" --partitions ").append(scope.layout().toCount());
    return command
        + (scope.topics(Scope.Role.RECORDS).isEmpty() ? "" : " --move-records")
        + " --execute, and the other options that it began with.";
  }

  static long sum(Map<TopicPartition, OffsetAndMetadata> commits) {
    return commits.values().stream().mapToLong(OffsetAndMetadata::offset).sum();
  }
}
