package io.stayput.resize.state;

import io.stayput.resize.store.KeyReading;
import org.jspecify.annotations.Nullable;

/**
 * One guess at where a store's keys belong.
 *
 * @param route null for a store that is not resized, whose keys belong where they are
 */
public record Reading(KeyReading kind, @Nullable Route route) {
  int from(byte[] key, int partition) {
    return route == null ? partition : kind.place(key, route.from());
  }

  int to(byte[] key, int partition) {
    return route == null ? partition : kind.place(key, route.to());
  }
}
