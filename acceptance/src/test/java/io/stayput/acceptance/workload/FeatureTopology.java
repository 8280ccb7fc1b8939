package io.stayput.acceptance.workload;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.apache.kafka.streams.kstream.Suppressed.BufferConfig.unbounded;

import io.stayput.acceptance.workload.Event.Role;
import java.time.Duration;
import java.util.Properties;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TableJoined;
import org.apache.kafka.streams.kstream.TimeWindowedKStream;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.WindowStore;

/**
 * One topology with every {@link Feature} of a scenario, written as any app would be: it knows
 * nothing of Stayput. Results go to one topic, keyed {@code FEATURE key}.
 */
final class FeatureTopology {
  /** The join's stores and pending results hold at least this much of the recent past. */
  static final Duration JOIN_MEMORY = ofSeconds(25);

  private static final Duration GRACE = ofSeconds(20);
  private static final Duration KEEP_ALL = ofHours(2);

  private final Scenario scenario;
  private final String resultsTopic;
  private final StreamsBuilder builder = new StreamsBuilder();
  private final KStream<String, String> events;
  private final KTable<String, String> profiles;

  private FeatureTopology(Scenario scenario, Topics topics) {
    this.scenario = scenario;
    resultsTopic = topics.results();
    events = builder.stream(topics.events());
    // A cache swallows a put and its delete, even after a foreign-key join has read the value.
    profiles =
        builder.table(
            topics.profiles(),
            FeatureTopology.<KeyValueStore<Bytes, byte[]>>store("profiles").withCachingDisabled());
  }

  /** The topics outside the app. */
  record Topics(String events, String profiles, String results) {}

  static Topology build(Scenario scenario, Topics topics, Properties config) {
    FeatureTopology topology = new FeatureTopology(scenario, topics);
    topology.addProcessors();
    topology.addAggregates();
    topology.addWindows();
    topology.addJoins();
    return topology.builder.build(config);
  }

  private void addProcessors() {
    StoreProcessors processors = new StoreProcessors(scenario, builder, events);
    add(Feature.KEY_VALUE, processors::plain);
    add(Feature.TIMESTAMPED, processors::timestamped);
    add(Feature.WITH_HEADERS, processors::withHeaders);
    add(Feature.VERSIONED, processors::versioned);
  }

  private void addAggregates() {
    KTable<String, String> sums =
        events.groupByKey().aggregate(() -> "0", FeatureTopology::sum, store("sums"));
    add(Feature.AGGREGATE, sums::toStream);
    add(Feature.SUPPRESS, () -> heldUntilTheEnd(sums, "held-sums").toStream());
    add(
        Feature.REPARTITIONED,
        () ->
            events
                .filterNot((key, event) -> Workload.isTick(key))
                .groupBy((key, event) -> Event.parse(event).reference(), Grouped.as("regroup"))
                .aggregate(() -> "0", FeatureTopology::sum, store("regrouped"))
                .toStream());
  }

  private void addWindows() {
    KTable<Windowed<String>, String> windows =
        windowed().aggregate(() -> "0", FeatureTopology::sum, windowStore("windows"));
    add(Feature.WINDOW, () -> flatten(windows));
    add(
        Feature.SUPPRESS_WINDOWED,
        () ->
            flatten(windows.suppress(Suppressed.untilWindowCloses(unbounded()).withName("held"))));
    add(
        Feature.EMIT_FINAL,
        () ->
            flatten(
                windowed()
                    .emitStrategy(EmitStrategy.onWindowClose())
                    .aggregate(() -> "0", FeatureTopology::sum, windowStore("closing"))));
    add(
        Feature.SESSION,
        () ->
            flatten(
                events
                    .groupByKey()
                    .windowedBy(SessionWindows.ofInactivityGapAndGrace(ofSeconds(6), GRACE))
                    .aggregate(
                        () -> "0",
                        FeatureTopology::sum,
                        (key, a, b) -> String.valueOf(Long.parseLong(a) + Long.parseLong(b)),
                        FeatureTopology.<SessionStore<Bytes, byte[]>>store("sessions")
                            .withRetention(KEEP_ALL))));
  }

  private void addJoins() {
    // Wider than the lateness: an event later than its window is given up at once, grace or not.
    JoinWindows window = JoinWindows.ofTimeDifferenceAndGrace(ofSeconds(10), GRACE);
    add(
        Feature.OUTER_JOIN,
        () ->
            events
                .filter((key, event) -> Role.ON_THE_LEFT.contains(Event.parse(event).role()))
                .outerJoin(
                    only(Role.RIGHT), FeatureTopology::pair, window, StreamJoined.as("pairs")));
    add(
        Feature.STREAM_TABLE_JOIN,
        () -> only(Role.LOOK_UP).leftJoin(profiles, FeatureTopology::pair));

    KStream<String, String> changes =
        events
            .filter((key, event) -> Event.parse(event).role() != Role.LOOK_UP)
            .mapValues(event -> Event.parse(event).role() == Role.DELETE ? null : event);
    add(
        Feature.EMPTY_GRACE_BUFFER,
        () ->
            only(Role.LOOK_UP)
                .leftJoin(
                    changes.toTable(
                        Materialized.<String, String>as(StoreProcessors.versionedStore("history"))),
                    FeatureTopology::pair,
                    Joined.with(Serdes.String(), Serdes.String(), Serdes.String(), "graceful")
                        .withGracePeriod(Duration.ZERO)));

    KTable<String, String> rows = changes.toTable(store("rows"));
    add(
        Feature.FOREIGN_KEY,
        () ->
            rows.leftJoin(
                    profiles,
                    FeatureTopology::reference,
                    FeatureTopology::pair,
                    TableJoined.as("foreign"),
                    store("joined"))
                .toStream());
    add(
        Feature.SUPPRESS_THEN_FOREIGN_KEY,
        () ->
            heldUntilTheEnd(rows, "held-rows")
                .leftJoin(
                    profiles,
                    FeatureTopology::reference,
                    FeatureTopology::pair,
                    TableJoined.as("held-foreign"))
                .toStream());
  }

  private void add(Feature feature, Supplier<KStream<String, String>> results) {
    if (scenario.features().contains(feature)) {
      results
          .get()
          .filterNot((key, result) -> Workload.isTick(key))
          .map((key, result) -> KeyValue.pair(feature + " " + key, result))
          .to(resultsTopic);
    }
  }

  private KStream<String, String> only(Role role) {
    return events.filter((key, event) -> Event.parse(event).role() == role);
  }

  /** Hopping, and never closing right where a round ends. */
  private TimeWindowedKStream<String, String> windowed() {
    return events
        .groupByKey()
        .windowedBy(
            TimeWindows.ofSizeAndGrace(ofSeconds(20), ofSeconds(15)).advanceBy(ofSeconds(10)));
  }

  /** A shorter limit would release a row whenever its task's stream time happens to pass it. */
  private static KTable<String, String> heldUntilTheEnd(KTable<String, String> table, String name) {
    return table.suppress(
        Suppressed.<String>untilTimeLimit(Workload.FINAL_TICK.minus(ofMinutes(10)), unbounded())
            .withName(name));
  }

  private static KStream<String, String> flatten(KTable<Windowed<String>, String> table) {
    return table.toStream((k, v) -> k.key() + " " + k.window().start() + "-" + k.window().end());
  }

  private static <S extends StateStore> Materialized<String, String, S> store(String name) {
    return Materialized.<String, String, S>as(name)
        .withKeySerde(Serdes.String())
        .withValueSerde(Serdes.String());
  }

  private static Materialized<String, String, WindowStore<Bytes, byte[]>> windowStore(String name) {
    return FeatureTopology.<WindowStore<Bytes, byte[]>>store(name).withRetention(KEEP_ALL);
  }

  private static String sum(String key, String event, String total) {
    return String.valueOf(Long.parseLong(total) + event.hashCode());
  }

  private static String reference(String event) {
    return Event.parse(event).reference();
  }

  private static String pair(String left, String right) {
    return left + " & " + right;
  }
}
