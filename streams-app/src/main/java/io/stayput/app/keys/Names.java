package io.stayput.app.keys;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Matches the column name that a user typed with those in a file. */
final class Names {
  private static final Pattern WORD_BREAKS = Pattern.compile("[\\h_-]+");
  private static final int MAX_LISTED_CHARS = 200;

  private Names() {}

  /**
   * Every position of {@code wanted} among {@code names}: as written if it is there, and otherwise
   * whatever its letter case and word breaks.
   */
  static int[] positions(List<String> names, String wanted) {
    boolean exact = names.contains(wanted);
    String loose = loose(wanted);
    return IntStream.range(0, names.size())
        .filter(i -> exact ? names.get(i).equals(wanted) : loose(names.get(i)).equals(loose))
        .toArray();
  }

  /** The names, cut to a length that suits a message. */
  static String list(List<String> names) {
    String all = String.join(", ", names);
    return all.length() > MAX_LISTED_CHARS ? all.substring(0, MAX_LISTED_CHARS) + "..." : all;
  }

  private static String loose(String name) {
    return WORD_BREAKS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }
}
