package io.stayput.resize.engine;

import static java.util.Objects.requireNonNull;

import io.stayput.keys.KeyReader;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.TopicSettings;
import io.stayput.resize.plan.Advice;
import io.stayput.resize.plan.Scope;
import io.stayput.resize.state.Reading;
import io.stayput.resize.state.Route;
import io.stayput.resize.state.StoreMover;
import io.stayput.resize.state.StoreReader;
import io.stayput.resize.state.StoreSpec;
import io.stayput.resize.state.StoreState;
import io.stayput.resize.store.KeyReading;
import io.stayput.resize.store.StoreKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Some of a resize's stores: reads their changelogs, and lets the data choose each one's reading.
 */
final class Stores {
  /** The time from a plan to its copy that timestamps must outlast. */
  private static final Duration UNTIL_COPY = Duration.ofHours(1);

  private final Scope scope;
  private final Route inputRoute;
  private final Route internalRoute;
  private final KeyReader keys;
  private final Set<Route> internalOnly = new HashSet<>();
  private final List<StoreState> states = new ArrayList<>();
  private final Map<String, StoreMover> movers = new TreeMap<>();
  private final Map<String, StoreMover> candidates = new HashMap<>();
  private final Map<String, TopicSettings> settings;
  private final String codec;
  private final StoreReader reader;

  /** {@code notes} fix the readings that an earlier run chose. */
  Stores(
      Session session,
      Scope scope,
      List<Scope.Store> stores,
      Map<String, Journal.StoreNote> notes,
      BiConsumer<String, ConsumerRecord<byte[], byte[]>> observer) {
    this.scope = scope;
    this.keys = session.keys();
    this.codec = session.connection().codec();
    this.inputRoute = scope.layout().route();
    this.internalRoute =
        scope.internalLayout().equals(scope.layout()) ? inputRoute : scope.internalLayout().route();
    this.settings = session.topics().settings(stores.stream().map(Scope.Store::topic).toList());
    Map<String, Duration> tombstoneLife = new HashMap<>();
    for (Scope.Store store : stores) {
      Journal.StoreNote note = notes.get(store.topic());
      StoreState state = new StoreState(spec(store, note), session.scratch());
      states.add(state);
      tombstoneLife.put(store.topic(), settings(store.topic()).tombstoneLife());
      if (note != null) {
        movers.put(store.topic(), new StoreMover(state, state.spec().readings().get(0)));
      }
    }
    this.reader =
        new StoreReader(session.topics(), session.reader(), states, tombstoneLife, observer);
  }

  private StoreSpec spec(Scope.Store store, Journal.@Nullable StoreNote note) {
    String named = note == null ? store.kind() : note.kind();
    List<KeyReading> kinds =
        named != null
            ? List.of(KeyReading.parse(named))
            : StoreKind.candidates(store.topic(), scope.repartitions());
    Scope.Lineage lineage =
        note == null
            ? store.lineage()
            : note.internal() ? Scope.Lineage.INTERNAL : Scope.Lineage.INPUT;
    List<Route> shared =
        switch (lineage) {
          case INPUT -> List.of(inputRoute);
          case INTERNAL -> List.of(internalRoute);
          case EITHER -> Stream.of(inputRoute, internalRoute).distinct().toList();
        };
    List<Route> routes = shared.stream().map(route -> bind(route, store.topic())).toList();
    List<Reading> readings =
        store.role() == Scope.Role.FIXED
            ? List.of(new Reading(kinds.get(0), null))
            : kinds.stream()
                .flatMap(kind -> routes.stream().map(route -> new Reading(kind, route)))
                .toList();
    TopicSettings topic = settings(store.topic());
    // Streams protects a versioned store's history from compaction, which gives it away.
    boolean mayBeVersioned =
        named == null ? topic.delaysCompaction() : kinds.contains(StoreKind.VERSIONED);
    return new StoreSpec(
        store.topic(),
        readings,
        store.kind() != null,
        mayBeVersioned,
        store.primaryMoves() ? bind(inputRoute, store.topic()) : null,
        topic.keepsTimestamps());
  }

  /** As in Streams, a store's keys are deserialized under the name of its changelog. */
  private Route bind(Route route, String topic) {
    Route bound = route.bind(keys, topic);
    if (!route.equals(inputRoute)) {
      internalOnly.add(bound);
    }
    return bound;
  }

  TopicSettings settings(String topic) {
    return requireNonNull(settings.get(topic));
  }

  /** As {@link Migration#startOffsets}, from before the topic was first read. */
  long firstStartOffsets(String topic) {
    return settings(topic).expires() ? reader.firstStartOffsets(topic) : 0;
  }

  boolean isEmpty() {
    return states.isEmpty();
  }

  /** Reads what was written since the last call, and returns how many offsets that was. */
  long catchUp(String step, Progress progress) {
    return isEmpty() ? 0 : reader.catchUp(step, progress);
  }

  /** The stores whose reading is settled. */
  List<StoreMover> settled() {
    return List.copyOf(movers.values());
  }

  /** Each store under its reading, settled or the best so far. Refuses what cannot be read. */
  List<StoreMover> interpret() {
    List<StoreMover> all =
        states.stream()
            .map(
                state ->
                    Objects.requireNonNullElseGet(
                        movers.get(state.topic()), () -> choose(state, UNTIL_COPY)))
            .toList();
    if (movers.isEmpty()) {
      StoreMover.refuseIfOutOfRoom(all);
    }
    return all;
  }

  /**
   * Settles readings, and returns the notes to record before anything is written by them.
   *
   * @param all whether the data is final; if not, a store that several readings fit stays open
   */
  Map<String, Journal.StoreNote> settle(boolean all) {
    Map<String, Journal.StoreNote> notes = new TreeMap<>();
    for (StoreState state : states) {
      if (!movers.containsKey(state.topic()) && (all || state.fitting().size() == 1)) {
        StoreMover mover = choose(state, Duration.ZERO);
        movers.put(state.topic(), mover);
        notes.put(state.topic(), note(mover, null));
      }
    }
    return notes;
  }

  Journal.StoreNote note(StoreMover mover, Journal.@Nullable Copied copied) {
    boolean internal = internalOnly.contains(mover.reading().route());
    return new Journal.StoreNote(mover.kind().text(), internal, copied);
  }

  private void refuseUndecodable(StoreState state, String cause) {
    throw new Refusal(
        "%s has keys that the layout cannot read. %s If they are old and deleted, add --store %1$s=KIND.%s",
        state.topic(),
        cause,
        scope.repartitions().isEmpty() ? "" : " " + Advice.keepingInternalLayout(scope));
  }

  private StoreMover choose(StoreState state, Duration untilCopy) {
    List<Reading> fitting = state.fitting();
    if (fitting.isEmpty()) {
      state.undecodable().ifPresent(cause -> refuseUndecodable(state, cause));
      throw new Refusal(
          "%s does not fit the layout '%s': %s. %s",
          state.topic(),
          scope.layout().from(),
          state.misfit(),
          scope.inputs().contains(state.topic())
              ? "Check --layout. Records can only move if each live one lies in its owner's partition."
              : "Check --layout, and --internal-layout if the app places its repartition topics"
                  + " another way. If the store has keys of its own, add --store "
                  + state.topic()
                  + "=CLASS, a Function<byte[], byte[]> from changelog key to record key.");
    }
    if (!state.agree(fitting)) {
      List<String> kinds =
          fitting.stream().map(reading -> reading.kind().text()).distinct().toList();
      throw new Refusal(
          "The keys of %s fit in more than one way, and those disagree about where they go. %s",
          state.topic(),
          kinds.size() == 1
              ? "Add --topology FILE, to show which layout places it."
              : "Add --store "
                  + state.topic()
                  + "=KIND, where KIND is "
                  + String.join(" or ", kinds)
                  + ".");
    }
    // The last candidate has counted its entries already.
    StoreMover mover =
        candidates.compute(
            state.topic(),
            (topic, last) ->
                last != null && last.reading().equals(fitting.get(0))
                    ? last
                    : new StoreMover(state, fitting.get(0)));
    mover.refuseIfInexact();
    mover.refuseIfRejected(settings(state.topic()).limits(), codec, untilCopy);
    return mover;
  }
}
