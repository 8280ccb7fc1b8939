package io.stayput.app.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.stayput.resize.audit.TopicSample;
import io.stayput.resize.audit.TopicSample.Sighting;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Bytes;

/** A key as a producer sends it, and the number of records that it stands for. */
public record WeightedKey(Bytes key, long records) {
  private static final int LABEL_LENGTH = 60;
  private static final Comparator<WeightedKey> HOTTEST_FIRST =
      Comparator.comparingLong(WeightedKey::records).reversed().thenComparing(WeightedKey::key);
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\x{FFFD}]");

  /** Each key as {@code StringSerializer} writes it. */
  public static List<WeightedKey> of(KeySample sample) {
    return sample.weights().entrySet().stream()
        .map(key -> new WeightedKey(Bytes.wrap(key.getKey().getBytes(UTF_8)), key.getValue()))
        .toList();
  }

  /** Each key once, with its records in all partitions. */
  public static List<WeightedKey> of(TopicSample sample) {
    return sample.byKey().stream()
        .map(seen -> new WeightedKey(seen.get(0).key(), Sighting.records(seen)))
        .toList();
  }

  /** The keys with the most records, most first, without sorting the others. */
  public static List<WeightedKey> hottest(List<WeightedKey> keys, int limit) {
    TreeSet<WeightedKey> hottest = new TreeSet<>(HOTTEST_FIRST);
    for (WeightedKey key : keys) {
      if (hottest.size() < limit) {
        hottest.add(key);
      } else if (HOTTEST_FIRST.compare(key, hottest.last()) < 0 && hottest.add(key)) {
        hottest.pollLast();
      }
    }
    return List.copyOf(hottest);
  }

  /** The start of the key, for people: its text, or its bytes escaped if it is not printable. */
  public String label() {
    String text = new String(key.get(), UTF_8);
    String shown = UNPRINTABLE.matcher(text).find() ? key.toString() : text;
    return shown.codePointCount(0, shown.length()) <= LABEL_LENGTH
        ? shown
        : shown.substring(0, shown.offsetByCodePoints(0, LABEL_LENGTH)) + "...";
  }
}
