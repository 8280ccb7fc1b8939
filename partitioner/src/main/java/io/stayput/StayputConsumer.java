package io.stayput;

import io.stayput.control.Wrapper;
import io.stayput.placement.Layout;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;

/**
 * Keeps a plain consumer's records in order for each key, through every resize of its topics.
 *
 * <pre>{@code
 * Consumer<String, String> consumer = StayputConsumer.wrap(new KafkaConsumer<>(config), config);
 * }</pre>
 *
 * <p>No wrapped member of a group gets a record from behind a cut until the whole group has
 * committed up to that cut. So every member must be wrapped, and must commit.
 */
public final class StayputConsumer {
  /** Hears when a consumer passes a cut. */
  public interface CutListener {
    /**
     * Called from {@code poll} once the group has committed all records that {@code from} placed,
     * and before this consumer gets any that {@code to} placed. Both layouts have {@code
     * partitions=N}.
     */
    void onCut(String topic, Layout from, Layout to);
  }

  private StayputConsumer() {}

  /**
   * Wraps a consumer that has not polled yet. Closing the result closes both.
   *
   * @param config the settings that the consumer was made with, and any {@code stayput.} ones
   */
  public static <K, V> Consumer<K, V> wrap(Consumer<K, V> consumer, Map<?, ?> config) {
    return wrap(consumer, config, (topic, from, to) -> {});
  }

  /** As {@link #wrap(Consumer, Map)}, for an app that keeps state for each key. */
  @SuppressWarnings("unchecked")
  public static <K, V> Consumer<K, V> wrap(
      Consumer<K, V> consumer, Map<?, ?> config, CutListener listener) {
    Map<String, Object> settings = new HashMap<>(Map.of(Settings.LAYOUT, Settings.CLUSTER));
    config.forEach((name, value) -> settings.put(String.valueOf(name), value));
    OrderedConsumer<K, V> ordered = new OrderedConsumer<>(consumer, settings, listener);
    return Wrapper.of(Consumer.class, consumer, ordered::close, ordered::handle);
  }
}
