package io.stayput.acceptance.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.stayput.acceptance.workload.Event.Role;
import java.time.Duration;
import java.util.function.Function;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.ValueAndTimestamp;
import org.apache.kafka.streams.state.ValueTimestampHeaders;
import org.apache.kafka.streams.state.VersionedBytesStoreSupplier;

/** Key-value stores used through the Processor API. Each result tells what the store held. */
final class StoreProcessors {
  private static final Serde<String> TEXT = Serdes.String();
  private static final Duration LOOK_BACK = Duration.ofSeconds(15);

  /** Changes a store for one event, and returns the result to send. */
  private interface Step<S> {
    String apply(S store, String key, Event event, long timestamp);
  }

  private final Scenario scenario;
  private final StreamsBuilder builder;
  private final KStream<String, String> events;

  StoreProcessors(Scenario scenario, StreamsBuilder builder, KStream<String, String> events) {
    this.scenario = scenario;
    this.builder = builder;
    this.events = events;
  }

  /** Its history is shorter than a round, so the latest version of a quiet key outlives it. */
  static VersionedBytesStoreSupplier versionedStore(String name) {
    return Stores.persistentVersionedKeyValueStore(
        name, Duration.ofSeconds(40), Duration.ofHours(1));
  }

  /** Its results start with the event's sequence number, for {@link Guarantees}. */
  KStream<String, String> plain() {
    var supplier = supplier("plain", Stores::persistentKeyValueStore);
    return process(
        cached(Stores.keyValueStoreBuilder(supplier, TEXT, TEXT)),
        (store, key, event, timestamp) -> {
          String before = store.get(key);
          store.put(key, valueOf(event));
          return event.sequence() + " after " + before;
        });
  }

  KStream<String, String> timestamped() {
    var supplier = supplier("timestamped", Stores::persistentTimestampedKeyValueStore);
    return process(
        cached(Stores.timestampedKeyValueStoreBuilder(supplier, TEXT, TEXT)),
        (store, key, event, timestamp) -> {
          var before = store.get(key);
          store.put(key, ValueAndTimestamp.make(valueOf(event), timestamp));
          return "after " + before;
        });
  }

  KStream<String, String> withHeaders() {
    var supplier = supplier("headers", Stores::persistentTimestampedKeyValueStoreWithHeaders);
    return process(
        cached(Stores.timestampedKeyValueStoreWithHeadersBuilder(supplier, TEXT, TEXT)),
        (store, key, event, timestamp) -> {
          var before = store.get(key);
          var headers =
              new RecordHeaders().add("trace", event.reference().getBytes(UTF_8)).add("flag", null);
          store.put(key, ValueTimestampHeaders.make(valueOf(event), timestamp, headers));
          return "after " + StoreContents.describe(before);
        });
  }

  KStream<String, String> versioned() {
    return process(
        Stores.versionedKeyValueStoreBuilder(versionedStore("versioned"), TEXT, TEXT),
        (store, key, event, timestamp) -> {
          String before = store.get(key) + ", " + store.get(key, timestamp - LOOK_BACK.toMillis());
          store.put(key, valueOf(event), timestamp);
          return "after " + before;
        });
  }

  private <S extends StateStore> KStream<String, String> process(
      StoreBuilder<S> store, Step<S> step) {
    builder.addStateStore(store);
    return events.processValues(
        () ->
            new ContextualFixedKeyProcessor<String, String, String>() {
              @Override
              public void process(FixedKeyRecord<String, String> record) {
                S state = context().getStateStore(store.name());
                Event event = Event.parse(record.value());
                String result = step.apply(state, record.key(), event, record.timestamp());
                context().forward(record.withValue(result));
              }
            },
        store.name());
  }

  private KeyValueBytesStoreSupplier supplier(
      String name, Function<String, KeyValueBytesStoreSupplier> persistent) {
    return scenario.has(Trait.IN_MEMORY)
        ? Stores.inMemoryKeyValueStore(name)
        : persistent.apply(name);
  }

  private <S extends StateStore> StoreBuilder<S> cached(StoreBuilder<S> store) {
    return scenario.has(Trait.CACHED) ? store.withCachingEnabled() : store;
  }

  private static String valueOf(Event event) {
    return event.role() == Role.DELETE ? null : event.toString();
  }
}
