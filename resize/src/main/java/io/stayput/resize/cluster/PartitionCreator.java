package io.stayput.resize.cluster;

import static java.util.Objects.requireNonNull;

import io.stayput.resize.Refusal;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Asks the controller for more partitions, or with {@code validateOnly} whether it would give them.
 */
record PartitionCreator(Admin admin, Topics topics, boolean validateOnly) {
  /** The controller takes 10,000 new partitions in one request, whatever their topics. */
  private static final int PARTITIONS_PER_REQUEST = 10_000;

  private static final int GROWTH_MILLIS = 600_000;
  private static final Duration METADATA_DELAY = Duration.ofSeconds(10);

  void create(Collection<String> names, int count) {
    Map<String, NewPartitions> request = new TreeMap<>();
    int added = 0;
    for (Topic topic : topics.describe(names).values()) {
      int missing = count - topic.partitions();
      if (missing > 0) {
        if (added + missing > PARTITIONS_PER_REQUEST) {
          send(request);
          request = new TreeMap<>();
          added = 0;
        }
        request.put(topic.name(), NewPartitions.increaseTo(count));
        added += missing;
      }
    }
    send(request);
  }

  /** Each topic succeeds or fails by itself. */
  private void send(Map<String, NewPartitions> request) {
    // A mutation quota charges for a check as for the growth, which waits it out anyway.
    var options =
        validateOnly
            ? new CreatePartitionsOptions().validateOnly(true).retryOnQuotaViolation(false)
            : new CreatePartitionsOptions().timeoutMs(GROWTH_MILLIS);
    admin
        .createPartitions(request, options)
        .values()
        .forEach(
            (name, future) -> {
              int count = requireNonNull(request.get(name)).totalCount();
              try {
                Calls.get(future);
              } catch (ApiException e) {
                boolean postponed = validateOnly && e instanceof ThrottlingQuotaExceededException;
                if (!postponed && !hasGrownAnyway(name, count, e)) {
                  throw new Refusal(
                      "The cluster will not grow %s to %d partitions: %s Clear that up and run the"
                          + " same command again.",
                      name, count, e.getMessage());
                }
              }
            });
  }

  /**
   * A request that timed out may have taken effect, and the controller calls a count invalid that
   * the topic has already. Brokers hear of either a little later.
   */
  private boolean hasGrownAnyway(String name, int count, ApiException failure) {
    boolean likely =
        failure instanceof InvalidPartitionsException || failure instanceof TimeoutException;
    long deadline = System.nanoTime() + (likely ? METADATA_DELAY.toNanos() : 0);
    while (topics.describe(name).partitions() < count) {
      if (System.nanoTime() - deadline >= 0) {
        return false;
      }
      Calls.sleep(Duration.ofMillis(20));
    }
    return true;
  }
}
