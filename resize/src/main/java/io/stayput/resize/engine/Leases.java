package io.stayput.resize.engine;

import io.stayput.control.Lease;
import io.stayput.resize.cluster.ControlLog;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Tells which of the clients' leases a run must still reckon with. */
final class Leases {
  /** A lease this old by the wall clock is over, however wrong the clocks are. */
  private static final Duration ANCIENT = Duration.ofHours(1);

  /** Spares a new run the whole wait for the sends of a client that died long before it. */
  private static final Duration CLOCK_ERROR = Duration.ofMinutes(1);

  private final ControlLog control;

  /** The renewals that were still the last after a full read, and so are not merely unread. */
  private final Set<String> checked = new HashSet<>();

  Leases(ControlLog control) {
    this.control = control;
  }

  /** Those whose clients can still place records, or still deliver some to one of the topics. */
  List<Lease> inForce(Predicate<Lease> concerned, Collection<String> topics) {
    readRenewals();
    return control
        .leases()
        .filter(concerned)
        .filter(
            lease ->
                Collections.disjoint(lease.topics(), topics) ? !isOver(lease) : !isSpent(lease))
        .toList();
  }

  /** Those whose clients can do neither. */
  List<Lease> spent() {
    readRenewals();
    return control.leases().filter(this::isSpent).toList();
  }

  boolean isOver(Lease lease) {
    return checked.contains(renewal(lease));
  }

  private boolean isSpent(Lease lease) {
    Duration reach = lease.duration().plus(lease.delivery());
    return isOver(lease) && isOlderThan(lease, reach, CLOCK_ERROR);
  }

  /** A lease may only look over because this run was busy or frozen, or could not read. */
  private void readRenewals() {
    List<String> doubtful =
        control
            .leases()
            .filter(lease -> isOlderThan(lease, lease.duration(), ANCIENT))
            .map(Leases::renewal)
            .toList();
    if (!checked.containsAll(doubtful)) {
      control.refresh();
      checked.addAll(doubtful);
    }
  }

  private boolean isOlderThan(Lease lease, Duration limit, Duration clockError) {
    return control.sinceRead(lease.key()).compareTo(limit) > 0
        || lease.age().compareTo(limit.plus(clockError)) > 0;
  }

  private static String renewal(Lease lease) {
    return lease.key() + " " + lease.serial();
  }
}
