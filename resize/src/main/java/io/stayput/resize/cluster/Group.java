package io.stayput.resize.cluster;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * A consumer group or Streams app.
 *
 * @param topics those that it has offsets for or is reading
 * @param streamsProtocol whether it uses {@code group.protocol=streams}
 */
public record Group(
    String id,
    boolean running,
    boolean streamsProtocol,
    boolean streamsApp,
    Set<String> topics,
    Map<TopicPartition, OffsetAndMetadata> offsets) {
  /** The stream time in the metadata of a Streams commit, or nothing if this is not one. */
  public static OptionalLong streamTime(OffsetAndMetadata commit) {
    try {
      ByteBuffer metadata = ByteBuffer.wrap(Base64.getDecoder().decode(commit.metadata()));
      // A version byte of 1 or 2 so far, and then the time.
      return metadata.remaining() > Long.BYTES && metadata.get(0) > 0 && metadata.get(0) < ' '
          ? OptionalLong.of(metadata.getLong(1))
          : OptionalLong.empty();
    } catch (IllegalArgumentException notBase64) {
      return OptionalLong.empty();
    }
  }
}
