package io.stayput.placement;

import java.util.PrimitiveIterator;

/** An algorithm that knows who would own a key next, if those before were removed. */
interface Ranking {
  /** Returns the partitions of weight above 0, the owner first. Some may come up again. */
  PrimitiveIterator.OfInt preferences(long hash);
}
