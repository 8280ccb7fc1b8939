package io.stayput.acceptance.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.InvalidStateStorePartitionException;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.AggregationWithHeaders;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.QueryableStoreType;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.apache.kafka.streams.state.ReadOnlySessionStore;
import org.apache.kafka.streams.state.ReadOnlyWindowStore;
import org.apache.kafka.streams.state.ValueAndTimestamp;
import org.apache.kafka.streams.state.ValueTimestampHeaders;
import org.apache.kafka.streams.state.VersionedKeyValueStore;
import org.apache.kafka.streams.state.internals.StateStoreProvider;
import org.apache.kafka.streams.state.internals.TimestampedKeyAndJoinSide;

/** Reads what the running app's own stores hold, task by task. Ticks are left out. */
public final class StoreContents {
  /**
   * One entry of a store.
   *
   * @param key the key that decides its partition
   * @param content all that must not depend on the partition
   */
  public record Entry(Feature feature, String store, int partition, String key, String content) {}

  private final Feature feature;
  private final String name;
  private final int partition;
  private final long oldest;
  private final List<Entry> entries;

  private StoreContents(
      Feature feature, String name, int partition, long now, List<Entry> entries) {
    this.feature = feature;
    this.name = name;
    this.partition = partition;
    this.entries = entries;
    // When older entries of a join go depends on the task's stream time and the store's segments.
    oldest = feature == Feature.OUTER_JOIN ? now - FeatureTopology.JOIN_MEMORY.toMillis() : 0;
  }

  /**
   * Waits until every task is active somewhere, and reads its stores as of event time {@code now}.
   */
  static List<Entry> read(TestApp app, Scenario scenario, int partitions, long now) {
    return read(app, scenario.features(), feature -> feature.stores, partitions, now);
  }

  /** Reads one key-value store. */
  static List<Entry> read(TestApp app, String store, int partitions) {
    return read(app, Set.of(Feature.KEY_VALUE), feature -> List.of(store), partitions, 0);
  }

  private static List<Entry> read(
      TestApp app,
      Set<Feature> features,
      Function<Feature, List<String>> stores,
      int partitions,
      long now) {
    List<Entry> entries = new ArrayList<>();
    app.awaitThat(
        "serves all its stores",
        () -> {
          entries.clear();
          try {
            for (Feature feature : features) {
              for (String name : stores.apply(feature)) {
                for (int partition = 0; partition < partitions; partition++) {
                  new StoreContents(feature, name, partition, now, entries).readFrom(app);
                }
              }
            }
            return true;
          } catch (InvalidStateStoreException rebalancing) {
            return false;
          }
        });
    return entries;
  }

  static String describe(ValueTimestampHeaders<?> value) {
    return value == null
        ? "null"
        : value.value() + " @" + value.timestamp() + Arrays.toString(value.headers().toArray());
  }

  private void readFrom(TestApp app) {
    StateStore store = activeStore(app);
    if (store instanceof VersionedKeyValueStore<?, ?> versioned) {
      Workload.keys().forEach(key -> addLatestVersion(versioned, key));
    } else if (store instanceof ReadOnlyWindowStore<?, ?> windows) {
      addAll(windows.all());
    } else if (store instanceof ReadOnlySessionStore<?, ?> sessions) {
      addAll(sessions.fetch(null, null));
    } else {
      addAll(((ReadOnlyKeyValueStore<?, ?>) store).all());
    }
    if (!store.isOpen()) {
      throw new InvalidStateStoreException(name + " closed while it was read");
    }
  }

  private StateStore activeStore(TestApp app) {
    var query = StoreQueryParameters.fromNameAndType(name, new AnyStore()).withPartition(partition);
    for (KafkaStreams instance : app.instances()) {
      try {
        return instance.store(query);
      } catch (InvalidStateStorePartitionException onAnotherInstance) {
        // Try the next one.
      }
    }
    throw new InvalidStateStoreException(name + " has no active task for partition " + partition);
  }

  @SuppressWarnings("unchecked")
  private void addLatestVersion(VersionedKeyValueStore<?, ?> store, String key) {
    var latest = ((VersionedKeyValueStore<String, ?>) store).get(key);
    if (latest != null) {
      add(key, latest.toString());
    }
  }

  private void addAll(KeyValueIterator<?, ?> iterator) {
    try (iterator) {
      iterator.forEachRemaining(this::add);
    }
  }

  private void add(KeyValue<?, ?> entry) {
    if (entry.key instanceof Windowed<?> windowed) {
      if (windowed.window().start() >= oldest) {
        add(windowed.key(), windowed.window() + " " + text(entry.value));
      }
    } else if (entry.key instanceof TimestampedKeyAndJoinSide<?> pending) {
      // Its getters differ between versions, and its text does not: <side,key:timestamp>.
      String[] parts = pending.toString().split("[,:>]", -1);
      if (Long.parseLong(parts[2]) >= oldest) {
        add(parts[1], pending + " " + text(entry.value));
      }
    } else if (entry.key instanceof Bytes subscription) {
      // The value names the subscriber's partition; the join's results show whether it is right.
      String keys = new String(subscription.get(), UTF_8).substring(Integer.BYTES);
      int length = ByteBuffer.wrap(subscription.get()).getInt();
      if (!Workload.isTick(keys.substring(length))) {
        add(keys.substring(0, length), "wanted by " + keys.substring(length));
      }
    } else {
      add(entry.key, text(entry.value));
    }
  }

  private void add(Object key, String content) {
    if (!Workload.isTick(key.toString())) {
      entries.add(new Entry(feature, name, partition, key.toString(), content));
    }
  }

  /** Without what depends on a race between tasks, or on the stores' format. */
  private String text(Object value) {
    if (value instanceof ValueTimestampHeaders<?> full) {
      return feature == Feature.WITH_HEADERS
          ? describe(full)
          : text(ValueAndTimestamp.make(full.value(), full.timestamp()));
    }
    if (value instanceof ValueAndTimestamp<?> timed) {
      boolean untimed = feature == Feature.OUTER_JOIN || feature == Feature.FOREIGN_KEY;
      return timed.value() + (untimed ? "" : " @" + timed.timestamp());
    }
    return String.valueOf(value instanceof AggregationWithHeaders<?> s ? s.aggregation() : value);
  }

  /** The built-in query types hide which task's store answers, and refuse versioned stores. */
  private static final class AnyStore implements QueryableStoreType<StateStore> {
    @Override
    public boolean accepts(StateStore store) {
      return true;
    }

    @Override
    public StateStore create(StateStoreProvider provider, String name) {
      return provider.stores(name, this).get(0);
    }
  }
}
