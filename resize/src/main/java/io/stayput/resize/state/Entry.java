package io.stayput.resize.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.stayput.resize.store.SuppressBuffers;
import java.util.Arrays;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A changelog record without its place. A null value is a tombstone. */
@SuppressWarnings("ArrayRecordComponent") // Never compared; copying each record would be too slow.
record Entry(byte[] key, byte @Nullable [] value, long timestamp, Header[] headers) {
  static final Header[] NO_HEADERS = {};

  static Entry tombstone(byte[] key, long timestamp) {
    return new Entry(key, null, timestamp, NO_HEADERS);
  }

  int bytes() {
    int bytes = key.length + length(value);
    for (Header header : headers) {
      bytes += header.key().getBytes(UTF_8).length + length(header.value());
    }
    return bytes;
  }

  ProducerRecord<byte[], byte[]> toRecord(String topic, int partition) {
    byte[] placed = value == null ? null : SuppressBuffers.relocate(value, headers, partition);
    // A producer refuses the negative timestamps that very old record formats have.
    return new ProducerRecord<>(
        topic, partition, Math.max(timestamp, 0), key, placed, Arrays.asList(headers));
  }

  private static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
