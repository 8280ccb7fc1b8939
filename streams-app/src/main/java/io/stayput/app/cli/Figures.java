package io.stayput.app.cli;

import java.time.Duration;
import java.util.Locale;

/** Numbers as every command prints them, whatever the locale. */
final class Figures {
  private Figures() {}

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String percent(long part, long whole) {
    return String.format(Locale.ROOT, "%.1f%%", whole == 0 ? 0 : 100.0 * part / whole);
  }

  static String ratio(double ratio) {
    return String.format(Locale.ROOT, "%.2f", ratio);
  }

  static String seconds(Duration duration) {
    return String.format(Locale.ROOT, "%.2f s", duration.toMillis() / 1000.0);
  }

  static String bytes(long bytes) {
    String[] units = {"kB", "MB", "GB", "TB", "PB", "EB"};
    if (bytes < 1000) {
      return bytes + " B";
    }
    int unit = 0;
    double value = bytes / 1000.0;
    for (; value >= 999.95; unit++) {
      value /= 1000;
    }
    return String.format(Locale.ROOT, "%.1f %s", value, units[unit]);
  }
}
