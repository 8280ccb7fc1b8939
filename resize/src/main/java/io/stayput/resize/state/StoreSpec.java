package io.stayput.resize.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a store before its changelog is read.
 *
 * @param readings the guesses that the data must choose from, likeliest first
 * @param declared whether the user named the kind
 * @param mayBeVersioned whether older records of a key may be part of the state
 * @param primary for a subscription store whose primary keys move, their route
 * @param keepsTimestamps false if the broker stamps records with its own time
 */
public record StoreSpec(
    String topic,
    List<Reading> readings,
    boolean declared,
    boolean mayBeVersioned,
    @Nullable Route primary,
    boolean keepsTimestamps) {
  /** Each kind that only data can tell apart, by the inputs' layout and by the app's own. */
  static final int MAX_READINGS = 12;

  public StoreSpec {
    if (readings.isEmpty() || readings.size() > MAX_READINGS) {
      throw new IllegalArgumentException(readings.size() + " readings of " + topic);
    }
  }
}
