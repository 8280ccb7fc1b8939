package io.stayput.app.measure;

import io.stayput.app.keys.KeySample;
import io.stayput.app.measure.Traffic.Event;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;

/**
 * The events that the measured app receives, and the state that it must end with.
 *
 * <p>The whole sample is played twice, once on each side of the resize, so any key whose state is
 * left behind ends with a wrong value. An event carries a count: heavy samples are played in fewer
 * events without changing any total.
 */
public final class Workload {
  private static final long EVENT_BUDGET = 100_000;

  /**
   * What was played.
   *
   * @param eventsPerRound how many events were sent before the resize, and again after it
   * @param recordsPerEvent the most records of the sample that one event stands for
   */
  public record Summary(
      String name, int keys, int groups, long records, int eventsPerRound, long recordsPerEvent) {}

  private final UnaryOperator<String> grouping;
  private final List<Event> events = new ArrayList<>();
  private final Summary summary;

  private Workload(KeySample sample, UnaryOperator<String> grouping) {
    this.grouping = grouping;
    long unit = recordsPerEvent(sample);
    sample
        .weights()
        .forEach(
            (key, weight) -> {
              for (long left = weight; left > 0; left -= unit) {
                events.add(new Event(key, Math.min(left, unit)));
              }
            });
    Collections.shuffle(events, new Random(2008));
    summary =
        new Summary(
            sample.name(),
            sample.weights().size(),
            (int) sample.weights().keySet().stream().map(grouping).distinct().count(),
            sample.totalWeight(),
            events.size(),
            unit);
  }

  /** The flights of 2008, counted by route and by destination. */
  public static Workload flights() {
    return new Workload(KeySample.flights(), route -> route.substring(route.indexOf('-') + 1));
  }

  /** Any keys, counted by key and in arbitrary groups of about 16. */
  public static Workload of(KeySample sample) {
    return new Workload(sample, Traffic.groupsByHash(sample.weights().size()));
  }

  /** The smallest power of ten that fits the sample in the budget, or in two events a key. */
  private static long recordsPerEvent(KeySample sample) {
    long budget = Math.max(EVENT_BUDGET, sample.weights().size());
    long total = sample.totalWeight();
    long unit = 1;
    while (total / unit > budget) {
      unit *= 10;
    }
    return unit;
  }

  Summary summary() {
    return summary;
  }

  /** One round's events. */
  List<Event> events() {
    return events;
  }

  Traffic traffic() {
    return new Traffic(events.size(), events::get, grouping);
  }
}
