package io.stayput.placement;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The value of {@code servers=}: each partition's memcached server, as {@code NAME[=WEIGHT]}. */
final class Servers {
  /** Names each server by its partition's number. */
  static final Servers NUMBERED = new Servers(List.of(), List.of());

  private static final int HASHES_PER_SERVER = 40;
  private static final int MAX_WEIGHT = 100_000;

  private final List<String> names;
  private final List<Integer> weights;

  private Servers(List<String> names, List<Integer> weights) {
    this.names = List.copyOf(names);
    this.weights = List.copyOf(weights);
  }

  static Servers parse(String text) {
    List<String> names = new ArrayList<>();
    List<Integer> weights = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (String entry : text.split(",", -1)) {
      String[] parts = entry.split("=", 2);
      if (!parts[0].matches("[\\w.:/@%<>\\[\\]-]+")) {
        throw Syntax.refusal("'%s' is not a server's name, such as 10.0.0.1:11211", parts[0]);
      }
      if (!seen.add(parts[0])) {
        throw Syntax.refusal("server %s is given twice", parts[0]);
      }
      names.add(parts[0]);
      if (parts.length == 2) {
        weights.add(Syntax.number("a server's weight", parts[1], 1, MAX_WEIGHT));
      }
    }
    if (!weights.isEmpty() && weights.size() != names.size()) {
      throw Syntax.refusal("give every server a weight, or none");
    }
    return new Servers(names, weights);
  }

  int size() {
    return names.size();
  }

  boolean isWeighted() {
    return !weights.isEmpty();
  }

  String name(int partition) {
    return names.isEmpty() ? Integer.toString(partition) : names.get(partition);
  }

  /** Returns how many MD5 sums each of the first servers gets, rounded as spymemcached does. */
  int[] hashes(int count) {
    int total = weights.stream().limit(count).mapToInt(Integer::intValue).sum();
    return IntStream.range(0, count)
        .map(
            server ->
                isWeighted()
                    ? (int) ((float) weights.get(server) / total * 160 / 4 * count)
                    : HASHES_PER_SERVER)
        .toArray();
  }

  @Override
  public String toString() {
    return IntStream.range(0, names.size())
        .mapToObj(server -> names.get(server) + (isWeighted() ? "=" + weights.get(server) : ""))
        .collect(Collectors.joining(","));
  }
}
