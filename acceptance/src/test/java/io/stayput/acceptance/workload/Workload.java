package io.stayput.acceptance.workload;

import io.stayput.acceptance.workload.Event.Role;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A seeded input in rounds, with a resize between any two. Its results do not depend on how keys
 * are spread over tasks, or on timing, provided that the app catches up after each round:
 *
 * <ul>
 *   <li>No event is later than {@link #MAX_LATENESS}, which is within every window and grace. A few
 *       keys get only events so late that every task rejects them; stores log those too.
 *   <li>No round both updates a key's profile and looks it up, as those come from two topics.
 *   <li>Each round opens with ticks for every partition: after a restart, a versioned store finds
 *       its history only once it has been written to. None ends with ticks, so tasks meet a resize
 *       at different stream times.
 *   <li>The last round is only ticks, late enough to close every window and empty every buffer.
 * </ul>
 */
public final class Workload {
  /** The round's end is in the middle of a window, so windows stay open across a resize. */
  static final Duration ROUND = Duration.ofSeconds(50);

  static final Duration MAX_LATENESS = Duration.ofSeconds(8);
  static final Duration FINAL_TICK = Duration.ofMinutes(30);

  private static final Duration LONG_EXPIRED = Duration.ofMinutes(4);
  private static final int STEP_MS = 40;
  private static final List<String> KEYS = names("key-", 150);
  private static final List<String> EXPIRED_KEYS = names("expired-", 12);
  private static final List<String> TICK_KEYS = names("tick-", 64);

  /** How many records open a round: its ticks, and then the events that every task must reject. */
  public static final int OPENING = TICK_KEYS.size() + EXPIRED_KEYS.size();

  /** An input record. A profile without a value is a delete. */
  public record Input(String key, String value, long timestamp) {}

  /** Records for the two input topics, none of them after {@code end}. */
  public record Round(List<Input> events, List<Input> profiles, long end) {}

  /** Recent, or retention would delete the records; on the hour, so one segment holds them all. */
  private final long origin =
      Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofHours(1)).toEpochMilli()
          + Duration.ofMinutes(5).toMillis();

  private final Random random;
  private final int roundCount;
  private final Map<String, Integer> sequences = new HashMap<>();
  private final List<Round> rounds;
  private final Round flush;

  public Workload(long seed, int roundCount) {
    this.random = new Random(seed);
    this.roundCount = roundCount;
    rounds = IntStream.range(0, roundCount).mapToObj(this::round).toList();
    long end = origin + FINAL_TICK.toMillis();
    flush = new Round(ticks(end), List.of(), end);
  }

  public List<Round> rounds() {
    return rounds;
  }

  public Round flush() {
    return flush;
  }

  /** How many events each key got, ticks aside. */
  public Map<String, Integer> eventCounts() {
    Map<String, Integer> counts = new HashMap<>(sequences);
    counts.keySet().removeIf(Workload::isTick);
    return counts;
  }

  static List<String> keys() {
    return Stream.concat(KEYS.stream(), EXPIRED_KEYS.stream()).toList();
  }

  static List<String> tickKeys() {
    return TICK_KEYS;
  }

  static boolean isTick(String key) {
    return key.startsWith("tick-");
  }

  private Round round(int number) {
    // The offset keeps rounds off each other's timestamps: join stores count duplicates from 0
    // again after a restart, and would overwrite an entry of the same key and time.
    long start = origin + number * ROUND.toMillis() + number;
    long end = start + ROUND.toMillis();
    List<Input> events = ticks(start);
    for (String key : EXPIRED_KEYS) {
      events.add(event(key, Role.LEFT, start - LONG_EXPIRED.toMillis()));
    }
    List<Input> profiles = new ArrayList<>();
    for (long now = start; now < end; now += STEP_MS) {
      int index = random.nextInt(KEYS.size());
      String key = KEYS.get(index);
      boolean profileChanges = (index + number) % 2 == 0;
      if (profileChanges && random.nextInt(4) == 0) {
        profiles.add(
            new Input(key, random.nextInt(6) == 0 ? null : "profile-" + now % 99_991, now));
      }
      if (isActive(index, number)) {
        int steps = (int) MAX_LATENESS.toMillis() / STEP_MS;
        long timestamp =
            random.nextInt(4) == 0 ? now - (long) STEP_MS * random.nextInt(steps) : now;
        Role role = role(profileChanges);
        for (int copies = random.nextInt(10) == 0 ? 2 : 1; copies > 0; copies--) {
          events.add(event(key, role, timestamp));
        }
      }
    }
    return new Round(events, profiles, end);
  }

  /** Some keys stop after the first round, and some come back only for the last. */
  private boolean isActive(int keyIndex, int round) {
    return switch (keyIndex % 5) {
      case 0 -> round == 0;
      case 1 -> round == 0 || round == roundCount - 1;
      default -> true;
    };
  }

  private Role role(boolean profileChanges) {
    return switch (random.nextInt(8)) {
      case 0, 1, 2 -> Role.LEFT;
      case 3, 4 -> Role.RIGHT;
      case 5 -> Role.DELETE;
      default -> profileChanges ? Role.RIGHT : Role.LOOK_UP;
    };
  }

  private List<Input> ticks(long timestamp) {
    List<Input> ticks = new ArrayList<>();
    TICK_KEYS.forEach(key -> ticks.add(event(key, Role.TICK, timestamp)));
    return ticks;
  }

  private Input event(String key, Role role, long timestamp) {
    String reference = KEYS.get(random.nextInt(KEYS.size()));
    Event event = new Event(sequences.merge(key, 1, Integer::sum), role, reference);
    return new Input(key, event.toString(), timestamp);
  }

  private static List<String> names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(n -> prefix + n).toList();
  }
}
