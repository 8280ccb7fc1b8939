package io.stayput.app.measure;

import io.stayput.resize.Progress;
import io.stayput.resize.cluster.Calls;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;

/** One run of the measured Streams app, from start to stop. Its local state outlasts the run. */
final class MeasuredApp implements AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(10);
  private static final Duration STALL_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

  private final Deployment deployment;
  private final AtomicLong processed = new AtomicLong();
  private final AtomicLong restored = new AtomicLong();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private final KafkaStreams streams;

  private MeasuredApp(Deployment deployment, Workload workload) {
    this.deployment = deployment;
    streams =
        new KafkaStreams(
            CountingTopology.build(
                deployment.input(), workload::groupOf, processed::incrementAndGet),
            deployment.streamsConfig());
    streams.setGlobalStateRestoreListener(new RestoreCounter());
    streams.setUncaughtExceptionHandler(
        exception -> {
          failure.compareAndSet(null, exception);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();
  }

  static MeasuredApp start(Deployment deployment, Workload workload) {
    return Uninterrupted.get(() -> new MeasuredApp(deployment, workload));
  }

  /** Waits until the app runs or dies, and returns what it died of. */
  Optional<String> awaitStartOrDeath() {
    waitUntil("start", () -> isRunning() || failure.get() != null);
    return causeOfDeath();
  }

  /** Waits until every store is restored and an event has been processed. */
  void awaitProcessing() {
    waitAliveUntil("resume", () -> isRunning() && processed.get() > 0);
  }

  /** Waits until everything written to the input has reached both stores and is committed. */
  void awaitCaughtUp(long events, Progress progress) {
    AtomicLong reported = new AtomicLong();
    waitAliveUntil(
        "process its input",
        () -> {
          long now = processed.get();
          progress.advance(now - reported.getAndSet(now));
          return now >= events;
        });
    // In this order: committing the input is what completes the repartition topic.
    waitAliveUntil("commit its input", () -> hasCommitted(deployment.input()));
    String repartition = CountingTopology.repartitionTopic(deployment.applicationId());
    waitAliveUntil("drain its repartition topic", () -> hasCommitted(repartition) && isRunning());
  }

  /** How many changelog records the app has replayed into its stores. */
  long restoredRecords() {
    return restored.get();
  }

  /** Compares every entry of every task's store with the right answer. */
  StoreCheck check(String store, Map<String, Long> expected) {
    StoreCheck check = new StoreCheck(expected, deployment.partitions());
    for (int partition = 0; partition < deployment.partitions(); partition++) {
      ReadOnlyKeyValueStore<String, Long> task =
          streams.store(
              StoreQueryParameters.fromNameAndType(
                      store, QueryableStoreTypes.<String, Long>keyValueStore())
                  .withPartition(partition));
      try (KeyValueIterator<String, Long> entries = task.all()) {
        while (entries.hasNext()) {
          var entry = entries.next();
          check.found(partition, entry.key, entry.value);
        }
      }
    }
    return check;
  }

  /** Stops the app and takes it out of its group, so that a restart need not wait. */
  @Override
  public void close() {
    Uninterrupted.run(
        () -> {
          streams.close(
              CloseOptions.timeout(CLOSE_TIMEOUT)
                  .withGroupMembershipOperation(GroupMembershipOperation.LEAVE_GROUP));
          if (failure.get() != null) {
            deployment.sandbox().evictMembers(deployment.applicationId());
          }
        });
  }

  private boolean isRunning() {
    return streams.state() == KafkaStreams.State.RUNNING;
  }

  private boolean hasCommitted(String topic) {
    Sandbox sandbox = deployment.sandbox();
    long[] ends = sandbox.topics().endOffsets(topic, deployment.partitions());
    var offsets = sandbox.admin().listConsumerGroupOffsets(deployment.applicationId());
    Map<TopicPartition, OffsetAndMetadata> committed =
        Calls.get(offsets.partitionsToOffsetAndMetadata());
    for (int partition = 0; partition < ends.length; partition++) {
      OffsetAndMetadata position = committed.get(new TopicPartition(topic, partition));
      if ((position == null ? 0 : position.offset()) < ends[partition]) {
        return false;
      }
    }
    return true;
  }

  private Optional<String> causeOfDeath() {
    Throwable cause = failure.get();
    while (cause != null && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return Optional.ofNullable(cause)
        .map(root -> root.getMessage() == null ? root.toString() : root.getMessage());
  }

  private void waitAliveUntil(String goal, BooleanSupplier reached) {
    waitUntil(goal, () -> failure.get() != null || reached.getAsBoolean());
    Optional<String> death = causeOfDeath();
    if (death.isPresent()) {
      throw new MeasurementException("The measured app died: " + death.get());
    }
  }

  /** Has no overall time limit, since the user chooses the size: only standing still fails. */
  private void waitUntil(String goal, BooleanSupplier reached) {
    long work = -1;
    long deadline = 0;
    while (!reached.getAsBoolean()) {
      long done = processed.get() + restored.get();
      if (done > work) {
        work = done;
        deadline = System.nanoTime() + STALL_TIMEOUT.toNanos();
      } else if (System.nanoTime() - deadline > 0) {
        throw new MeasurementException(
            String.format(
                "The measured app did not %s in %s minutes. Check the cluster, or run again with"
                    + " JAVA_OPTS=-Dorg.slf4j.simpleLogger.defaultLogLevel=warn for Kafka's logs.",
                goal, STALL_TIMEOUT.toMinutes()));
      }
      Calls.sleep(POLL_INTERVAL);
    }
  }

  private final class RestoreCounter implements StateRestoreListener {
    @Override
    public void onRestoreStart(TopicPartition partition, String store, long start, long end) {}

    @Override
    public void onBatchRestored(TopicPartition partition, String store, long end, long records) {
      restored.addAndGet(records);
    }

    @Override
    public void onRestoreEnd(TopicPartition partition, String store, long total) {}
  }
}
