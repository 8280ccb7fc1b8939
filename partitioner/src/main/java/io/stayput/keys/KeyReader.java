package io.stayput.keys;

import io.stayput.placement.FieldPlacement;
import io.stayput.placement.Placement;
import io.stayput.placement.UnreadableKeyException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets layouts with {@code key=FIELDS} place keys, with the deserializer that a client's own
 * settings name. A layout never names a class, so nothing read from a cluster can load one.
 * Thread-safe.
 *
 * <pre>{@code
 * try (KeyReader keys = new KeyReader(settings)) {
 *   Placement placement = keys.bind(Layout.parse("slots key=tenant").placement(12), "orders");
 *   int partition = placement.partition(keyBytes);
 * }
 * }</pre>
 */
public final class KeyReader implements AutoCloseable {
  /** The setting that names the deserializer's class. */
  public static final String DESERIALIZER = "stayput.key.deserializer";

  /** Starts each setting that is for the deserializer alone. */
  public static final String DESERIALIZER_PREFIX = DESERIALIZER + ".";

  private final @Nullable Object deserializer;
  private final Map<String, Object> settings;
  private volatile @Nullable Decoder decoder;

  /** Loads nothing yet. As in Kafka, the deserializer will be given all of the settings. */
  public KeyReader(Map<String, ?> clientSettings) {
    Object named = clientSettings.get(DESERIALIZER);
    this.deserializer = named == null || named.toString().isBlank() ? null : named;
    this.settings = new HashMap<>(clientSettings);
    // Streams' consumers have null settings, on which Confluent's client fails.
    settings.values().removeIf(Objects::isNull);
    // Kafka's helper for this is missing from old clients.
    for (String name : Set.copyOf(settings.keySet())) {
      if (name.startsWith(DESERIALIZER_PREFIX)) {
        settings.put(name.substring(DESERIALIZER_PREFIX.length()), clientSettings.get(name));
      }
    }
  }

  /**
   * Returns the encoding of the placement's fields in a key object, which needs no settings.
   *
   * @throws UnreadableKeyException if the key does not have them
   */
  public static byte[] encode(FieldPlacement placement, Object key) {
    FieldEncoding encoding = new FieldEncoding(placement.fields());
    try {
      return encoding.of(key).toArray();
    } catch (FieldException e) {
      throw new UnreadableKeyException(
          "It cannot be placed by " + encoding + ": " + e.getMessage() + ".");
    }
  }

  /** Returns whether the settings name a deserializer. */
  public boolean hasDeserializer() {
    return deserializer != null;
  }

  /**
   * Starts the deserializer, if there is one, so that a client with wrong settings fails early.
   *
   * @throws DeserializerException if it cannot be loaded or configured
   */
  public KeyReader start() {
    if (deserializer != null) {
      started(deserializer);
    }
    return this;
  }

  /**
   * Returns a placement that takes the serialized keys of {@code topic}, which is the name that the
   * deserializer is given. One that needs no fields is returned as it is.
   *
   * @throws DeserializerException if a deserializer is needed, and none starts
   */
  public Placement bind(Placement placement, String topic) {
    if (!(placement instanceof FieldPlacement)) {
      return placement;
    }
    FieldPlacement byFields = (FieldPlacement) placement;
    decoder(topic, new FieldEncoding(byFields.fields()));
    TopicKeys keys = keysOf(byFields, topic);
    return byFields.with(key -> keys.decode(key).toArray());
  }

  /** For callers that have key objects, which may need no deserializer. */
  public TopicKeys keysOf(FieldPlacement placement, String topic) {
    return new TopicKeys(this, placement, topic);
  }

  Decoder decoder(String topic, FieldEncoding encoding) {
    Decoder current = decoder;
    if (current != null) {
      return current;
    }
    if (deserializer == null) {
      throw new DeserializerException(
          String.format(
              "%s is placed by %s, and only its keys' bytes are at hand. Set %s to a class that"
                  + " reads them, such as io.confluent.kafka.serializers.KafkaAvroDeserializer,"
                  + " beside its own settings. The command line reads these from --command-config.",
              topic, encoding, DESERIALIZER));
    }
    return started(deserializer);
  }

  private synchronized Decoder started(Object named) {
    Decoder current = decoder;
    if (current == null) {
      current = new Decoder(named, settings);
      decoder = current;
    }
    return current;
  }

  @Override
  public synchronized void close() {
    Decoder current = decoder;
    if (current != null) {
      current.close();
    }
  }
}
