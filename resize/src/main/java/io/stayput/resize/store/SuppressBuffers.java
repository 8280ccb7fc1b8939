package io.stayput.resize.store;

import java.nio.ByteBuffer;
import org.apache.kafka.common.header.Header;

/**
 * The entries of {@code suppress()}. Each remembers the partition that its record came from, and
 * hands it downstream when it is released: a foreign-key join then sends its answer there.
 */
/*
 * The value, in format 3, where each [field] is a length(4) and that
 * many bytes, or none if the length is negative:
 *   timestamp(8) offset(8) [topic] partition(4) count(4) count*([name] [value]) 3*[value] time(8)
 * Only the header "v" marks such a record, and any app may use that name, so the whole value must
 * have this shape before a byte of it is changed.
 */
public final class SuppressBuffers {
  private static final int NOT_BUFFERED = -1;
  private static final int TOPIC_AT = 2 * Long.BYTES;
  private static final int FORMAT = 3;
  private static final int VALUES = 3;

  private SuppressBuffers() {}

  /**
   * Returns a changelog value as it must be in {@code partition}: the same array if it is so
   * already, or is no entry of a suppress buffer.
   */
  public static byte[] relocate(byte[] value, Header[] headers, int partition) {
    int at = hasVersionHeader(headers) ? partitionOffset(ByteBuffer.wrap(value)) : NOT_BUFFERED;
    if (at == NOT_BUFFERED) {
      return value;
    }
    int remembered = ByteBuffer.wrap(value).getInt(at);
    // A record made by a punctuator has no partition.
    return remembered == partition || remembered < 0
        ? value
        : ByteBuffer.wrap(value.clone()).putInt(at, partition).array();
  }

  private static boolean hasVersionHeader(Header[] headers) {
    for (Header header : headers) {
      byte[] version = header.value();
      if (version != null && version.length == 1 && header.key().equals("v")) {
        return version[0] == FORMAT;
      }
    }
    return false;
  }

  private static int partitionOffset(ByteBuffer value) {
    if (value.limit() < TOPIC_AT
        || !skipFields(value.position(TOPIC_AT), 1)
        || value.remaining() < 2 * Integer.BYTES) {
      return NOT_BUFFERED;
    }
    int at = value.position();
    long headers = value.position(at + Integer.BYTES).getInt();
    boolean fits =
        headers >= 0 && skipFields(value, 2 * headers + VALUES) && value.remaining() == Long.BYTES;
    return fits ? at : NOT_BUFFERED;
  }

  private static boolean skipFields(ByteBuffer value, long count) {
    for (long field = 0; field < count; field++) {
      if (value.remaining() < Integer.BYTES) {
        return false;
      }
      int length = value.getInt();
      // -1 is a null, and -2 repeats the value before.
      if (length < -2 || length > value.remaining()) {
        return false;
      }
      value.position(value.position() + Math.max(length, 0));
    }
    return true;
  }
}
