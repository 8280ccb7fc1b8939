package io.stayput.app.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Wording that the console and the report share. */
final class Sentences {
  static final String WRONG_VALUES =
      "Stored values were wrong after a migration. Do not rely on it here.";

  private Sentences() {}

  static String layoutName(String layout) {
    return layout.equals("murmur2") ? "murmur2 (Kafka default)" : layout;
  }

  static String resize(int from, int to) {
    return String.format(
        "%s from %s to %s partitions",
        to > from ? "Growing" : to < from ? "Shrinking" : "Going", from, to);
  }

  /** The answer in a sentence, from the moved shares of the first two layouts. */
  static String moved(String verb, int from, int to, Map<String, String> shareByLayout) {
    List<String> clauses = new ArrayList<>();
    shareByLayout.entrySet().stream()
        .limit(2)
        .forEach(
            share ->
                clauses.add(
                    share.getValue()
                        + (clauses.isEmpty() ? " of the keys under " : " under ")
                        + layoutName(share.getKey())));
    return String.format(
        "%s %s %s; the minimum is %s.",
        resize(from, to),
        verb,
        String.join(" and ", clauses),
        Figures.percent(Math.abs(to - from), Math.max(from, to)));
  }
}
