package io.stayput.resize.state;

import java.util.Map;

/**
 * What must be written because of one partition's entries.
 *
 * @param changes those of the ledger when it was counted
 * @param keys the live entries that leave
 * @param records the records that are copied for them, which have {@code bytes}
 * @param numbered whether a leaving key has the sequence number of a store with duplicates
 * @param oldest the lowest timestamp of a copy or a rewrite, and {@code newest} the highest
 * @param largest the most bytes in one of them, and {@code mostHeaders} the most headers
 */
record Census(
    Ledger source,
    long changes,
    Map<Integer, Long> keysByTarget,
    long keys,
    long records,
    long bytes,
    boolean numbered,
    long oldest,
    long newest,
    int largest,
    int mostHeaders) {}
