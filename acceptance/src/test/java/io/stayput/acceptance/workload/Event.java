package io.stayput.acceptance.workload;

import java.util.EnumSet;
import java.util.Set;

/**
 * The value of an input record.
 *
 * @param sequence counts the records of one key, from 1
 * @param reference another key, for foreign-key joins and regrouping
 */
public record Event(int sequence, Role role, String reference) {
  /** What an event does, beyond being counted in every aggregate. */
  public enum Role {
    LEFT,
    RIGHT,
    LOOK_UP,
    DELETE,
    /** Brings a task's stream time forward. Ticks have keys of their own, never compared. */
    TICK;

    static final Set<Role> ON_THE_LEFT = EnumSet.of(LEFT, TICK);
  }

  static Event parse(String text) {
    String[] fields = text.split(" ", -1);
    return new Event(Integer.parseInt(fields[0]), Role.valueOf(fields[1]), fields[2]);
  }

  @Override
  public String toString() {
    return sequence + " " + role + " " + reference;
  }
}
