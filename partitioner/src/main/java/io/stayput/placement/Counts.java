package io.stayput.placement;

/** Which partition counts a layout can place keys on. */
final class Counts {
  private Counts() {}

  /** Returns how many of a topic's partitions are used unless {@code partitions=N} says. */
  static int usedByDefault(Algorithm algorithm, Options options, int partitionCount) {
    return Math.min(partitionCount, shards(algorithm, options));
  }

  /** Returns the size of the memcached or Redis cluster that the layout spells out, if it does. */
  private static int shards(Algorithm algorithm, Options options) {
    if (options.has(Option.SERVERS)) {
      return options.servers().size();
    }
    return algorithm == Algorithm.REDIS && options.has(Option.MAP)
        ? options.map().partitionsNeeded()
        : Integer.MAX_VALUE;
  }

  /** Takes a count within the algorithm's own limit. */
  static void check(Algorithm algorithm, Options options, int count) {
    Options rest = options.with(Option.PARTITIONS, null);
    String layout = algorithm.text() + rest;
    int shards = shards(algorithm, options);
    int needed = options.partitionsNamed();
    if (count > shards || (algorithm == Algorithm.REDIS && count < needed)) {
      throw Syntax.refusal(
          "Layout '%s' describes %s partitions, not %s. To resize, pass --to-layout with the %s.",
          layout,
          shards,
          count,
          algorithm == Algorithm.REDIS
              ? "Redis cluster's new slot ranges in map="
              : "added servers at the end of servers=");
    }
    if (count < needed) {
      // The layout to shrink to is given whole, to be copied.
      throw new IllegalArgumentException(
          String.format(
              "Layout '%s' sends keys to partition %s, so it does not fit %s partitions. Grow the topic"
                  + " first or, to shrink it, pass --to-layout '%s'",
              Syntax.shown(layout),
              needed - 1,
              count,
              algorithm.text()
                  + rest.with(Option.PIN, options.pins().below(count))
                      .with(Option.MAP, options.map().below(count))));
    }
    if (options.has(Option.WEIGHTS) && options.weights().areAllZero(count)) {
      throw Syntax.refusal(
          "Layout '%s' gives all of %s partitions weight 0. Give one a weight; in a resize, with"
              + " --to-layout.",
          layout, count);
    }
    if (algorithm == Algorithm.RING
        && options.has(Option.WEIGHTS)
        && Ring.nodeCount(count, options.vnodes(), options.weights()) > Ring.MAX_NODES) {
      throw Syntax.refusal(
          "Layout '%s' has over %s virtual nodes on %s partitions. Lower vnodes or the weights; in a"
              + " resize, with --to-layout.",
          layout, Ring.MAX_NODES, count);
    }
  }
}
