package io.stayput.acceptance.soak;

import java.time.Duration;
import java.util.Locale;

/**
 * One blow in a resize.
 *
 * @param which picks one of several brokers or instances
 * @param step how the tool's progress line starts at which it strikes
 * @param delay after that line; with none, the tool stands still until the blow has landed
 * @param lasts until the victim is woken or started again
 */
record Fault(Victim victim, int which, Blow blow, String step, Duration delay, Duration lasts) {
  enum Victim {
    BROKER,
    INSTANCE,
    PRODUCER,
    TOOL
  }

  enum Blow {
    KILL,
    FREEZE,
    /**
     * For the tool: it is frozen, the operator starts another run, and it wakes beside that one.
     */
    TAKE_OVER
  }

  String kind() {
    return (blow + " " + victim).toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  @Override
  public String toString() {
    return "%s %d for %d ms, %d ms after '%s'"
        .formatted(kind(), which, lasts.toMillis(), delay.toMillis(), step);
  }
}
