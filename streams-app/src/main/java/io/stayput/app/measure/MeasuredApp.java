package io.stayput.app.measure;

import io.stayput.app.keys.Load;
import io.stayput.resize.Progress;
import io.stayput.resize.cluster.Calls;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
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
public final class MeasuredApp implements AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(10);
  private static final Duration STALL_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

  private final Deployment deployment;
  private final Traffic traffic;
  private final AtomicLong processed = new AtomicLong();
  private final AtomicLong grouped = new AtomicLong();
  private final AtomicLong restored = new AtomicLong();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private final KafkaStreams streams;
  private volatile LongConsumer observer = timestamp -> {};

  private MeasuredApp(Deployment deployment, Traffic traffic) {
    this.deployment = deployment;
    this.traffic = traffic;
    streams =
        new KafkaStreams(
            CountingTopology.build(
                deployment.input(), traffic.groupOf(), processed::incrementAndGet, this::grouped),
            deployment.streamsConfig());
    streams.setGlobalStateRestoreListener(new RestoreCounter());
    streams.setUncaughtExceptionHandler(
        exception -> {
          failure.compareAndSet(null, exception);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();
  }

  public static MeasuredApp start(Deployment deployment, Traffic traffic) {
    return Uninterrupted.get(() -> new MeasuredApp(deployment, traffic));
  }

  private void grouped(long timestamp) {
    observer.accept(timestamp);
    grouped.incrementAndGet();
  }

  /** From now on, hands over the timestamp of each event that has reached both stores. */
  void observe(LongConsumer timestamps) {
    observer = timestamps;
  }

  /** How many events have reached both stores since the start. */
  public long counted() {
    return grouped.get();
  }

  /** Waits until every store is restored, and that many events have reached both. */
  public void awaitCounted(long events, Progress progress) {
    waitAliveUntil("process its input", reaching(events, grouped, progress));
    waitAliveUntil("restore its stores", this::isRunning);
  }

  private static BooleanSupplier reaching(long goal, AtomicLong counter, Progress progress) {
    AtomicLong reported = new AtomicLong();
    return () -> {
      long now = counter.get();
      progress.advance(now - reported.getAndSet(now));
      return now >= goal;
    };
  }

  /** Lets input pile up while {@code meanwhile} runs. */
  public void pauseFor(Runnable meanwhile) {
    streams.pause();
    meanwhile.run();
    streams.resume();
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
    waitAliveUntil("process its input", reaching(events, processed, progress));
    // In this order: committing the input is what completes the repartition topic.
    waitAliveUntil("commit its input", () -> hasCommitted(deployment.input()));
    String repartition = CountingTopology.repartitionTopic(deployment.applicationId());
    waitAliveUntil("drain its repartition topic", () -> hasCommitted(repartition) && isRunning());
  }

  /** How many changelog records the app has replayed into its stores. */
  long restoredRecords() {
    return restored.get();
  }

  /** How the stores compare with the right answer. */
  public record Outcome(long checked, long wrong, Load keyLoad) {}

  /** Compares every entry of every task's stores with the sums of the traffic's first events. */
  public Outcome check(long events, int partitions) {
    Map<String, Long> totals = traffic.keyTotals(events);
    StoreCheck keys = check(CountingTopology.KEY_STORE, totals, partitions);
    StoreCheck groups =
        check(CountingTopology.GROUP_STORE, traffic.groupTotals(totals), partitions);
    return new Outcome(
        keys.checkedKeys() + groups.checkedKeys(),
        keys.wrongKeys() + groups.wrongKeys(),
        Load.of(keys.keysPerPartition()));
  }

  private StoreCheck check(String store, Map<String, Long> expected, int partitions) {
    StoreCheck check = new StoreCheck(expected, partitions);
    for (int partition = 0; partition < partitions; partition++) {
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
      long done = processed.get() + grouped.get() + restored.get();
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
