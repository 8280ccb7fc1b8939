package io.stayput.keys;

import io.stayput.placement.FieldPlacement;
import io.stayput.placement.UnreadableKeyException;
import java.util.Arrays;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Places one topic's keys by their fields. Thread-safe. */
public final class TopicKeys {
  private static final int BYTES_SHOWN = 48;

  private final KeyReader reader;
  private final FieldPlacement placement;
  private final String topic;
  private final FieldEncoding encoding;

  TopicKeys(KeyReader reader, FieldPlacement placement, String topic) {
    this.reader = reader;
    this.placement = placement;
    this.topic = topic;
    this.encoding = new FieldEncoding(placement.fields());
  }

  /**
   * Returns a key's partition: from the object if that settles it, and otherwise from its bytes.
   *
   * @throws UnreadableKeyException if the key does not have the fields
   * @throws DeserializerException if the deserializer is needed, and is missing or cut off
   */
  public int partition(@Nullable Object key, byte[] bytes) {
    Output fields = encode(key, bytes);
    return placement.partitionOfFields(fields.bytes(), fields.length());
  }

  private Output encode(@Nullable Object key, byte[] bytes) {
    if (key != null && Format.of(key) != null) {
      try {
        return encoding.of(key);
      } catch (FieldException e) {
        if (!reader.hasDeserializer()) {
          throw unreadable(
              bytes,
              e,
              "Check the layout's fields. If the serializer writes them differently from the"
                  + " object, set "
                  + KeyReader.DESERIALIZER);
        }
      }
    }
    return decode(bytes);
  }

  Output decode(byte[] bytes) {
    try {
      return reader.decoder(topic, encoding).encode(topic, bytes, encoding);
    } catch (FieldException e) {
      throw unreadable(bytes, e, "Check the layout's fields, and " + KeyReader.DESERIALIZER);
    }
  }

  private UnreadableKeyException unreadable(byte[] key, FieldException cause, String advice) {
    return new UnreadableKeyException(
        String.format(
            "The key %s%s of %s cannot be placed by %s: %s. %s.",
            Bytes.wrap(Arrays.copyOf(key, Math.min(key.length, BYTES_SHOWN))),
            key.length > BYTES_SHOWN ? "..." : "",
            topic,
            encoding,
            cause.getMessage(),
            advice));
  }
}
