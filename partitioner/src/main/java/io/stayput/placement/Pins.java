package io.stayput.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The value of {@code pin=}: keys with their partitions. Immutable. */
final class Pins {
  static final Pins NONE = new Pins(byKey());
  static final int MAX = 4_096;

  /** Left as they are, with letters and digits: none is special to a shell or a properties file. */
  private static final String PLAIN = "-._:/@+";

  private static final String HEX = "0123456789ABCDEF";

  private final SortedMap<byte[], Integer> partitions;

  /** Takes a map made by {@link #byKey()}. */
  Pins(SortedMap<byte[], Integer> partitions) {
    this.partitions = Collections.unmodifiableSortedMap(partitions);
  }

  static SortedMap<byte[], Integer> byKey() {
    return new TreeMap<>(Arrays::compareUnsigned);
  }

  static Pins parse(String text) {
    String[] entries = text.split(",", -1);
    if (entries.length > MAX) {
      throw Syntax.refusal("it has %s pins, and the limit is %s", entries.length, MAX);
    }
    SortedMap<byte[], Integer> partitions = byKey();
    for (String entry : entries) {
      int colon = entry.lastIndexOf(':');
      if (colon < 0) {
        throw Syntax.refusal("'%s' is not KEY:PARTITION (a comma in a key is %%2C)", entry);
      }
      byte[] key = decode(entry.substring(0, colon));
      int partition =
          Syntax.number("a partition", entry.substring(colon + 1), 0, Integer.MAX_VALUE - 1);
      if (partitions.put(key, partition) != null) {
        throw Syntax.refusal("key '%s' is pinned twice", encode(key));
      }
    }
    return new Pins(partitions);
  }

  private static byte[] decode(String text) {
    var key = new ByteArrayOutputStream();
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next > '~') {
        // A properties file or a terminal may have decoded it wrongly, and nothing would tell.
        throw Syntax.refusal(
            "write a pinned key in ASCII, with other bytes as %%XX: '%s' in UTF-8 is %s",
            text, encode(text.getBytes(UTF_8)));
      }
      if (next == '%') {
        String digits = text.substring(at + 1, Math.min(at + 3, text.length()));
        if (!digits.matches("\\p{XDigit}{2}")) {
          throw Syntax.refusal("%% in '%s' needs two hex digits (%% itself is %%25)", text);
        }
        next = (char) Integer.parseInt(digits, 16);
        at += 2;
      }
      key.write(next);
    }
    return key.toByteArray();
  }

  static String encode(byte[] key) {
    var text = new StringBuilder();
    for (byte next : key) {
      if (isPlain(next)) {
        text.append((char) next);
      } else {
        text.append('%').append(HEX.charAt(next >> 4 & 15)).append(HEX.charAt(next & 15));
      }
    }
    return text.toString();
  }

  static int encodedLength(byte[] key) {
    int length = 0;
    for (byte next : key) {
      length += isPlain(next) ? 1 : "%XX".length();
    }
    return length;
  }

  private static boolean isPlain(byte next) {
    return next > 0 && (Character.isLetterOrDigit(next) || PLAIN.indexOf(next) >= 0);
  }

  SortedMap<byte[], Integer> partitions() {
    return partitions;
  }

  /** Returns how many partitions it takes to have all that are named. */
  int partitionsNeeded() {
    return partitions.values().stream().mapToInt(partition -> partition + 1).max().orElse(0);
  }

  Pins below(int count) {
    SortedMap<byte[], Integer> kept = new TreeMap<>(partitions);
    kept.values().removeIf(partition -> partition >= count);
    return new Pins(kept);
  }

  static String entry(Map.Entry<byte[], Integer> pin) {
    return encode(pin.getKey()) + ":" + pin.getValue();
  }

  @Override
  public String toString() {
    return partitions.entrySet().stream().map(Pins::entry).collect(Collectors.joining(","));
  }
}
