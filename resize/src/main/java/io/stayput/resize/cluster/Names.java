package io.stayput.resize.cluster;

import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Bytes;

/** Keys and lists as messages show them. */
public final class Names {
  private static final int KEY_BYTES = 60;
  private static final int LIST_ITEMS = 5;

  private Names() {}

  /** A key in quotes, with every byte that is not printable ASCII escaped. */
  public static String key(byte[] key) {
    Bytes start = Bytes.wrap(Arrays.copyOf(key, Math.min(key.length, KEY_BYTES)));
    return "'" + start + (key.length > KEY_BYTES ? "...'" : "'");
  }

  /** The first few items, and how many more there are. */
  public static String some(Collection<?> items) {
    String first =
        items.stream().limit(LIST_ITEMS).map(String::valueOf).collect(Collectors.joining(", "));
    return items.size() > LIST_ITEMS
        ? first + " and " + (items.size() - LIST_ITEMS) + " more"
        : first;
  }
}
