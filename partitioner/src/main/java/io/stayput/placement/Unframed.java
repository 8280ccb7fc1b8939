package io.stayput.placement;

/** Places a key by what follows Confluent's framing, so that its schema id does not count. */
/*
 * The framing is a zero byte and a four-byte schema id. For Protobuf, a count of message indexes
 * and the indexes follow, all zigzag varints.
 */
final class Unframed extends Placement {
  static final String PLAIN = "skip:confluent";
  static final String PROTOBUF = "skip:confluent-protobuf";

  private static final int HEADER = 5;

  private final Placement inner;
  private final String text;
  private final boolean hasIndexes;

  Unframed(Placement inner, String text) {
    super(inner.partitions());
    this.inner = inner;
    this.text = text;
    this.hasIndexes = text.equals(PROTOBUF);
  }

  @Override
  int place(byte[] key, int offset, int length) {
    int end = offset + length;
    int start = length < HEADER || key[offset] != 0 ? -1 : offset + HEADER;
    if (start >= 0 && hasIndexes) {
      start = afterIndexes(key, start, end);
    }
    if (start < 0) {
      throw new UnreadableKeyException(
          "A key does not start with the framing that key="
              + text
              + " skips. Write it with Confluent's serializer, or take key= out of the layout.");
    }
    return inner.place(key, start, end - start);
  }

  /** Returns -1 if they are malformed. Messages do not nest 64 deep, so the count is one byte. */
  private static int afterIndexes(byte[] key, int start, int end) {
    if (start == end || key[start] < 0 || key[start] % 2 != 0) {
      return -1;
    }
    int left = key[start] / 2;
    int at = start + 1;
    for (; left > 0 && at < end; at++) {
      if (key[at] >= 0) {
        left--;
      }
    }
    return left == 0 ? at : -1;
  }
}
