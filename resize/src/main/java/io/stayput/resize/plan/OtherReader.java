package io.stayput.resize.plan;

import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.cluster.Groups;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A group that reads a resized topic, and has no state that moves.
 *
 * @param wrapped whether its members use {@code StayputConsumer}, which keeps each key's order
 * @param unprotected why it cannot be given offsets for the new partitions, or null if it can
 */
public record OtherReader(Group group, boolean wrapped, @Nullable String unprotected) {
  public static OtherReader of(
      Group group, Collection<String> inputs, Groups groups, ControlLog control) {
    boolean wrapped = control.leases().anyMatch(lease -> lease.groups().contains(group.id()));
    boolean commits =
        group.offsets().keySet().stream().anyMatch(partition -> inputs.contains(partition.topic()));
    String unprotected =
        !commits && !wrapped
            ? "it has committed no offsets"
            : groups.mayCommit(group) ? null : "this command lacks the Read permission on it";
    return new OtherReader(group, wrapped, unprotected);
  }
}
