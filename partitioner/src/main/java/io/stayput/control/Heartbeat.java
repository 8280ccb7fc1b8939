package io.stayput.control;

import java.time.Duration;
import java.util.Map;

/** The last sign of life from the run that performs a resize. */
public final class Heartbeat {
  public static final String KEY = "heartbeat";
  public static final Duration INTERVAL = Duration.ofSeconds(2);

  /** A run that has been silent for this long is taken for dead. */
  public static final Duration PATIENCE = Duration.ofSeconds(15);

  private final long time;
  private final String activity;

  /** An empty activity says that the run has ended. */
  public Heartbeat(long time, String activity) {
    this.time = time;
    this.activity = activity;
  }

  public static Heartbeat of(ControlRecord record) {
    return new Heartbeat(record.number("time"), record.text("activity"));
  }

  public ControlRecord toRecord() {
    return new ControlRecord(KEY, Map.of("time", Long.toString(time), "activity", activity));
  }

  public String activity() {
    return activity;
  }

  public Duration age() {
    return Duration.ofMillis(Math.max(0, System.currentTimeMillis() - time));
  }

  public boolean isAlive() {
    return !activity.isEmpty() && age().compareTo(PATIENCE) < 0;
  }
}
