package io.stayput.resize;

import java.util.List;

/**
 * How much of some state moves.
 *
 * @param keys live entries: one for each key, or for each key and window
 * @param movedKeys those that change partition
 * @param movedRecords records copied, which is more than the keys for a versioned store
 * @param movedBytes their keys, values and headers
 */
public record Movement(long keys, long movedKeys, long movedRecords, long movedBytes) {
  public static final Movement NONE = new Movement(0, 0, 0, 0);

  Movement plus(Movement other) {
    return new Movement(
        keys + other.keys,
        movedKeys + other.movedKeys,
        movedRecords + other.movedRecords,
        movedBytes + other.movedBytes);
  }

  public static Movement total(List<StoreMove> stores) {
    return stores.stream().map(StoreMove::movement).reduce(NONE, Movement::plus);
  }
}
