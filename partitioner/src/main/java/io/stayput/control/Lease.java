package io.stayput.control;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * A client's promise: it places records only while it has read one of these back, written less than
 * {@link #duration} ago, and so has seen everything before it in the log.
 */
public final class Lease {
  public static final String PREFIX = "lease/";

  private static final String DELIVERY = "delivery.ms";

  private final String holder;
  private final long serial;
  private final String name;
  private final long time;
  private final Duration duration;
  private final Duration delivery;
  private final long obeys;
  private final List<String> topics;
  private final List<String> applications;
  private final List<String> groups;

  Lease(
      String holder,
      long serial,
      String name,
      long time,
      Duration duration,
      Duration delivery,
      long obeys,
      Collection<String> topics,
      Collection<String> applications,
      Collection<String> groups) {
    this.holder = holder;
    this.serial = serial;
    this.name = name;
    this.time = time;
    this.duration = duration;
    this.delivery = delivery;
    this.obeys = obeys;
    this.topics = List.copyOf(new TreeSet<>(topics));
    this.applications = List.copyOf(new TreeSet<>(applications));
    this.groups = List.copyOf(new TreeSet<>(groups));
  }

  public static Lease of(ControlRecord record) {
    return new Lease(
        record.key().substring(PREFIX.length()),
        record.number("serial"),
        record.text("name"),
        record.number("time"),
        Duration.ofMillis(record.number("duration.ms")),
        Duration.ofMillis(record.has(DELIVERY) ? record.number(DELIVERY) : 0),
        record.number("obeys"),
        record.list("topics"),
        record.list("applications"),
        record.list("groups"));
  }

  ControlRecord toRecord() {
    Map<String, String> fields = new HashMap<>();
    fields.put("serial", Long.toString(serial));
    fields.put("name", name);
    fields.put("time", Long.toString(time));
    fields.put("duration.ms", Long.toString(duration.toMillis()));
    if (!delivery.isZero()) {
      fields.put(DELIVERY, Long.toString(delivery.toMillis()));
    }
    fields.put("obeys", Long.toString(obeys));
    fields.put("topics", ControlRecord.join(topics));
    fields.put("applications", ControlRecord.join(applications));
    fields.put("groups", ControlRecord.join(groups));
    return new ControlRecord(key(), fields);
  }

  public String key() {
    return PREFIX + holder;
  }

  public long serial() {
    return serial;
  }

  /** The client id, process and host, for people. */
  public String name() {
    return name;
  }

  /** The time since it was written, as far as the two clocks agree. */
  public Duration age() {
    return Duration.ofMillis(Math.max(0, System.currentTimeMillis() - time));
  }

  public Duration duration() {
    return duration;
  }

  /** How long after the lease has run out a record placed under it may still land. */
  public Duration delivery() {
    return delivery;
  }

  /** The id of the signal that the client has complied with. For a pause, its sends have landed. */
  public long obeys() {
    return obeys;
  }

  /** The topics that it has written. */
  public List<String> topics() {
    return topics;
  }

  /** The Streams apps whose threads it serves. */
  public List<String> applications() {
    return applications;
  }

  /** The groups whose plain consumers it keeps at each cut. */
  public List<String> groups() {
    return groups;
  }
}
