package io.stayput.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** One key's encoding as it is written. Values go straight in, with no string or array between. */
final class Output {
  private static final int MAX_DIGITS = 19;

  private byte[] bytes = new byte[48];
  private int length;

  /** Only the first {@link #length} bytes count. */
  byte[] bytes() {
    return bytes;
  }

  int length() {
    return length;
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, length);
  }

  void addZeroByte() {
    reserve(1)[length++] = 0;
  }

  void add(byte[] source, int count) {
    System.arraycopy(source, 0, reserve(count), length, count);
    length += count;
  }

  void add(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    add(utf8, utf8.length);
  }

  void add(long number) {
    if (number < 0) {
      add(Long.toString(number));
      return;
    }
    int digits = 1;
    for (long bound = 10; digits < MAX_DIGITS && number >= bound; bound *= 10) {
      digits++;
    }
    byte[] target = reserve(digits);
    long rest = number;
    for (int at = length + digits - 1; at >= length; at--) {
      target[at] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    length += digits;
  }

  private byte[] reserve(int count) {
    if (bytes.length - length < count) {
      bytes = Arrays.copyOf(bytes, 2 * length + count);
    }
    return bytes;
  }
}
