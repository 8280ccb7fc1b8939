package io.stayput.keys;

import org.apache.kafka.common.KafkaException;

/**
 * The key deserializer is missing, or cannot reach its registry. Unlike {@link
 * io.stayput.placement.UnreadableKeyException}, it says nothing about the key. It has no cause,
 * whose message might hold credentials.
 */
public final class DeserializerException extends KafkaException {
  DeserializerException(String message) {
    super(message);
  }
}
