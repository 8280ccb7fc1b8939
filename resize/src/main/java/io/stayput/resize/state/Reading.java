package io.stayput.resize.state;

import io.stayput.placement.FieldPlacement;
import io.stayput.placement.UnreadableKeyException;
import io.stayput.resize.store.KeyReading;
import io.stayput.resize.store.StoreKind;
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

  /**
   * Whether this reading leaves more than the record key in {@code key}. Avro and JSON decoders
   * ignore what follows a key, so only a failure with one byte less shows that nothing does.
   */
  boolean leavesExtraBytes(byte[] key) {
    byte[] recordKey = kind instanceof StoreKind known ? known.recordKey(key) : null;
    if (recordKey == null
        || recordKey.length == 0
        || route == null
        || !(route.from() instanceof FieldPlacement)) {
      return false;
    }
    try {
      route.from().partition(recordKey, 0, recordKey.length - 1);
      return true;
    } catch (UnreadableKeyException e) {
      return false;
    }
  }
}
