package io.stayput.acceptance.workload;

import java.util.List;

/** A part of the test topology: one way to keep state, with its own output. */
public enum Feature {
  KEY_VALUE(Results.EVERY_ONE, "plain"),
  TIMESTAMPED(Results.EVERY_ONE, "timestamped"),
  WITH_HEADERS(Results.EVERY_ONE, "headers"),
  VERSIONED(Results.EVERY_ONE, "versioned"),
  AGGREGATE(Results.UPDATES, "sums"),
  REPARTITIONED(Results.LATEST, "regrouped"),
  WINDOW(Results.UPDATES, "windows"),
  EMIT_FINAL(Results.EVERY_ONE, "closing"),
  SESSION(Results.UPDATES, "sessions"),
  OUTER_JOIN(
      Results.ANY_ORDER,
      "pairs-outer-this-join-store",
      "pairs-outer-other-join-store",
      "pairs-outer-shared-join-store"),
  SUPPRESS(Results.EVERY_ONE),
  SUPPRESS_WINDOWED(Results.EVERY_ONE),
  STREAM_TABLE_JOIN(Results.EVERY_ONE, "profiles"),
  /** With no grace, the join's buffer is written to but always ends up empty. */
  EMPTY_GRACE_BUFFER(Results.EVERY_ONE, "history"),
  FOREIGN_KEY(Results.LATEST, "rows", "foreign-subscription-store", "joined"),
  /** A suppressed row subscribes from the partition that the buffer remembers for it. */
  SUPPRESS_THEN_FOREIGN_KEY(Results.LATEST);

  /** What is the same in the output of any two runs, for each key. */
  enum Results {
    EVERY_ONE,
    /** Every one, unless a cache drops some: then the latest. */
    UPDATES,
    ANY_ORDER,
    /** Records from several tasks race, so only the outcome is fixed. */
    LATEST
  }

  final Results results;

  @SuppressWarnings("ImmutableEnumChecker")
  final List<String> stores;

  Feature(Results results, String... stores) {
    this.results = results;
    this.stores = List.of(stores);
  }

  /** Streams offers no way to list a suppress buffer: only the results show what it held. */
  public boolean hasQueryableStore() {
    return !stores.isEmpty();
  }

  /** Whether it has a versioned store, whose keys can move only into empty partitions. */
  public boolean isVersioned() {
    return this == VERSIONED || this == EMPTY_GRACE_BUFFER;
  }
}
