package io.stayput.acceptance.workload;

import java.util.Map;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers;

/**
 * A way in which an app differs from the plainest: one thread, persistent and uncached stores,
 * at-least-once, the classic group protocol, and local state kept.
 */
public enum Trait {
  IN_MEMORY(Map.of("dsl.store.suppliers.class", InMemoryDslStoreSuppliers.class)),
  CACHED(Map.of("statestore.cache.max.bytes", 10 << 20)),
  HEADER_STORES(Map.of("dsl.store.format", "HEADERS")),
  EXACTLY_ONCE(Map.of("processing.guarantee", "exactly_once_v2")),
  /** Two instances, each a standby for the other. */
  STANDBYS(Map.of("num.standby.replicas", 1)),
  TWO_THREADS(Map.of("num.stream.threads", 2)),
  STREAMS_PROTOCOL(Map.of("group.protocol", "streams")),
  /** The profiles table restores from its input topic, and has no changelog. */
  SOURCE_TABLE(Map.of("topology.optimization", "reuse.ktable.source.topics")),
  /** Local state is deleted whenever the app stops. */
  WIPED(Map.of());

  @SuppressWarnings("ImmutableEnumChecker")
  public final Map<String, Object> settings;

  Trait(Map<String, Object> settings) {
    this.settings = settings;
  }
}
