package io.stayput.resize.store;

import io.stayput.placement.Placement;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/**
 * The entries of a foreign-key join's subscription store. Each lies in its foreign key's partition,
 * and its value ends with the partition of its primary key, where the join sends its answers.
 */
public final class Subscriptions {
  private static final Pattern CHANGELOG =
      Pattern.compile(".*(-subscription-store|SUBSCRIPTION-STATE-STORE-\\d+)-changelog");
  private static final Pattern RESPONSES =
      Pattern.compile(".*(-subscription-response|SUBSCRIPTION-RESPONSE-\\d+)-topic");
  private static final Pattern REGISTRATIONS =
      Pattern.compile(".*(-subscription-registration|SUBSCRIPTION-REGISTRATION-\\d+)-topic");
  private static final int VERSION_BITS = 0x7f;

  private Subscriptions() {}

  public static boolean isChangelog(String topic) {
    return CHANGELOG.matcher(topic).matches();
  }

  public static boolean isResponseTopic(String topic) {
    return RESPONSES.matcher(topic).matches();
  }

  public static boolean isRegistrationTopic(String topic) {
    return REGISTRATIONS.matcher(topic).matches();
  }

  /** Returns the value as it must be under {@code primary}: the same array if it is so already. */
  public static byte[] rewrite(byte[] key, byte[] value, Placement primary) {
    // Values of version 0 name no partition.
    if (!isKey(key) || value.length <= Integer.BYTES || (value[0] & VERSION_BITS) == 0) {
      return value;
    }
    int start = Integer.BYTES + foreignKeyLength(key);
    int partition = primary.partition(key, start, key.length - start);
    int at = value.length - Integer.BYTES;
    return ByteBuffer.wrap(value).getInt(at) == partition
        ? value
        : ByteBuffer.wrap(value.clone()).putInt(at, partition).array();
  }

  static boolean isKey(byte[] key) {
    return key.length >= Integer.BYTES
        && foreignKeyLength(key) >= 0
        && foreignKeyLength(key) <= key.length - Integer.BYTES;
  }

  static int foreignKeyLength(byte[] key) {
    return ByteBuffer.wrap(key).getInt();
  }
}
