package io.stayput.app.cli;

import io.stayput.placement.BoundedLoad;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The result of {@code stayput balance}. Loads are counted in records.
 *
 * @param met whether every partition is within its capacity under {@code layout}
 * @param misplaced how many of a topic's sampled records the starting layout puts elsewhere
 */
record Balance(
    String source,
    String layout,
    boolean met,
    long movedKeys,
    long movedLoad,
    List<HotKey> hotKeys,
    List<Partition> partitions,
    long misplaced) {

  /** The key is written as in {@code pin=}. */
  record HotKey(String key, long load) {}

  record Partition(int partition, long before, long after, long capacity) {}

  static Balance of(String source, BoundedLoad result, long misplaced) {
    return new Balance(
        source,
        result.layout().toString(),
        result.isMet(),
        result.movedKeys(),
        result.movedLoad(),
        result.hotKeys().stream().map(key -> new HotKey(key.keyText(), key.load())).toList(),
        IntStream.range(0, result.partitions())
            .mapToObj(
                it ->
                    new Partition(
                        it, result.loadBefore(it), result.loadAfter(it), result.capacity(it)))
            .toList(),
        misplaced);
  }

  void print(PrintWriter out) {
    long total = partitions.stream().mapToLong(Partition::before).sum();
    out.printf(
        "Balancing %s records of %s on %s partitions.%n",
        Figures.count(total), source, Figures.count(partitions.size()));
    out.printf(
        "Fullest partition over the mean: %s before, %s after, %s allowed.%n",
        overMean(Partition::before, total),
        overMean(Partition::after, total),
        overMean(Partition::capacity, total));
    out.printf(
        "Keys that move: %s, with %s of the records.%n",
        Figures.count(movedKeys), Figures.percent(movedLoad, total));
    if (misplaced > 0) {
      out.printf(
          "%s of the records are not where the starting layout puts them. Unless they predate a"
              + " resize, it is not the topic's, and more keys would move: run 'stayput audit'.%n",
          Figures.percent(misplaced, total));
    }
    if (!hotKeys.isEmpty()) {
      out.printf("%nToo hot to fit any partition, so each has one nearly to itself:%n");
      Table table = new Table("Key", "Records", "Share");
      hotKeys.forEach(
          hot -> table.row(hot.key, Figures.count(hot.load), Figures.percent(hot.load, total)));
      table.print(out);
      out.println("To meet the bound, split these keys, use fewer partitions or raise --epsilon.");
    } else if (!met) {
      out.println(
          "No layout was found that meets the bound within the limits on pins and length; this one"
              + " comes closest. Raise --epsilon. Plain slots, which moves whole slots, goes furthest.");
    }
    out.printf("%n%s%n", layout);
    if (movedKeys > 0) {
      out.printf(
          "%nSwitch to it with 'stayput resize --to-layout', which moves the keys' state.%n");
    }
  }

  private String overMean(ToLongFunction<Partition> load, long total) {
    long fullest = partitions.stream().mapToLong(load).max().orElseThrow();
    long inUse = partitions.stream().filter(partition -> partition.capacity > 0).count();
    return Figures.ratio((double) fullest * inUse / total);
  }
}
