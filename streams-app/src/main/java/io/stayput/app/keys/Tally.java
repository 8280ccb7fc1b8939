package io.stayput.app.keys;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Adds rows up into a {@link KeySample}, and holds its limits. */
final class Tally {
  /** Allows 853.00 and 1e+05, but not 1.000, which is a thousand in much of the world. */
  private static final Pattern NUMBER =
      Pattern.compile("\\+?(\\d{1,15}([.,]0{1,2})?|\\d([.,]\\d{1,20})?[eE]\\+?(0?\\d|1[0-4]))");

  private static final Pattern TOTAL_LABEL =
      Pattern.compile("((grand |sub)?totals?|sum):?", Pattern.CASE_INSENSITIVE);
  private static final long MAX_TOTAL = 1_000_000_000_000_000_000L;

  private final String name;
  private final Map<String, Long> weights = new LinkedHashMap<>();
  private long total;
  private long keylessRows;

  Tally(String name) {
    this.name = name;
  }

  void add(long line, String key) {
    add(line, key, 1);
  }

  void add(long line, String key, String weightText) {
    long weight = key.isEmpty() ? 0 : parseWeight(line, weightText);
    if (weight == total && TOTAL_LABEL.matcher(key).matches() && weights.size() > 1) {
      throw new KeyFileException(
          name, line, "'" + key + "' is the sum of the rows above, not a key. Delete that row.");
    }
    add(line, key, weight);
  }

  private void add(long line, String key, long weight) {
    if (key.isEmpty()) {
      keylessRows++;
    } else if (weight > 0) {
      weights.merge(key, weight, Long::sum);
      total += weight;
    }
    if (weights.size() > KeySample.MAX_KEYS) {
      throw new KeyFileException(
          name,
          line,
          String.format(
              Locale.ROOT, "more than %,d distinct keys. Use a sample.", KeySample.MAX_KEYS));
    }
    if (total > MAX_TOTAL) {
      throw new KeyFileException(name, line, "the weights add up to over 10^18. Scale them down.");
    }
  }

  private long parseWeight(long line, String text) {
    if (isPlainNumber(text)) {
      return Long.parseLong(text);
    }
    if (NUMBER.matcher(text).matches()) {
      BigDecimal number = new BigDecimal(text.replace(',', '.'));
      if (number.stripTrailingZeros().scale() <= 0) {
        return number.longValueExact();
      }
    }
    throw new KeyFileException(
        name,
        line,
        "the weight '"
            + text
            + "' is not a plain whole number. Write a count of up to 15 digits, such as 1200,"
            + " with no separators or units.");
  }

  /** Nearly every weight is, and then needs no regular expression. */
  private static boolean isPlainNumber(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) < '0' || text.charAt(at) > '9') {
        return false;
      }
    }
    return !text.isEmpty() && text.length() <= 15;
  }

  KeySample sample() {
    if (weights.isEmpty()) {
      throw new KeyFileException(
          name, "it holds no keys. Give a file with at least one row that has a key.");
    }
    return new KeySample(name, weights, keylessRows);
  }
}
