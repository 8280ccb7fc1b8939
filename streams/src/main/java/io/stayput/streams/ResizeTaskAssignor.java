package io.stayput.streams;

import static java.util.Objects.requireNonNull;

import io.stayput.control.Signal;
import io.stayput.placement.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.streams.errors.TaskAssignmentException;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.assignment.ApplicationState;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsAssignment;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsState;
import org.apache.kafka.streams.processor.assignment.TaskAssignor;
import org.apache.kafka.streams.processor.assignment.TaskInfo;
import org.apache.kafka.streams.processor.assignment.TaskTopicPartition;

/**
 * Assigns tasks during a resize, and only then. Each task stays with its state. One of an unused
 * partition, and every one while the app is frozen, has standbys but no active owner.
 *
 * <p>Public only because Kafka Streams makes it by name.
 */
public final class ResizeTaskAssignor implements TaskAssignor {
  /** The setting that carries a {@code Supplier<Signal>}. */
  static final String SIGNAL = "__stayput.signal__";

  private Signal signal = Signal.NONE;

  @Override
  public void configure(Map<String, ?> config) {
    signal = (Signal) ((Supplier<?>) requireNonNull(config.get(SIGNAL))).get();
  }

  @Override
  public TaskAssignment assign(ApplicationState app) {
    List<Client> clients = clients(app);
    List<TaskInfo> tasks = new ArrayList<>(app.allTasks().values());
    // Tasks that must stay where they are come first, so that the others can even out the load.
    tasks.sort(
        Comparator.comparing(
                (TaskInfo task) -> clients.stream().noneMatch(client -> client.holds(task.id())))
            .thenComparing(TaskInfo::id));
    for (TaskInfo task : tasks) {
      clients.sort(
          Comparator.comparing(
                  (Client client) -> !client.state.previousActiveTasks().contains(task.id()))
              .thenComparingLong(client -> client.lag(task))
              .thenComparingDouble(Client::load));
      boolean active = !signal.isFrozen() && isUsed(task);
      if (active || task.isStateful()) {
        clients
            .get(0)
            .take(
                task.id(),
                active
                    ? KafkaStreamsAssignment.AssignedTask.Type.ACTIVE
                    : KafkaStreamsAssignment.AssignedTask.Type.STANDBY);
      }
      clients.stream()
          .skip(1)
          .limit(task.isStateful() ? app.assignmentConfigs().numStandbyReplicas() : 0)
          .forEach(
              client -> client.take(task.id(), KafkaStreamsAssignment.AssignedTask.Type.STANDBY));
    }
    return new TaskAssignment(
        clients.stream()
            .map(client -> KafkaStreamsAssignment.of(client.state.processId(), client.tasks))
            .collect(Collectors.toList()));
  }

  private static List<Client> clients(ApplicationState app) {
    try {
      return clients(app, true);
    } catch (TaskAssignmentException lagsUnknown) {
      return clients(app, false);
    }
  }

  private static List<Client> clients(ApplicationState app, boolean lags) {
    return app.kafkaStreamsStates(lags).values().stream()
        .sorted(Comparator.comparing(KafkaStreamsState::processId))
        .map(state -> new Client(state, lags))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private boolean isUsed(TaskInfo task) {
    return task.topicPartitions().stream()
        .filter(TaskTopicPartition::isSource)
        .map(TaskTopicPartition::topicPartition)
        .allMatch(
            partition -> {
              Layout from = signal.from(partition.topic());
              return from == null || partition.partition() < from.partitions().orElseThrow();
            });
  }

  private static final class Client {
    final KafkaStreamsState state;
    final Set<KafkaStreamsAssignment.AssignedTask> tasks = new HashSet<>();
    private final boolean knowsLags;

    Client(KafkaStreamsState state, boolean knowsLags) {
      this.state = state;
      this.knowsLags = knowsLags;
    }

    boolean holds(TaskId task) {
      return state.previousActiveTasks().contains(task)
          || state.previousStandbyTasks().contains(task);
    }

    long lag(TaskInfo task) {
      if (!holds(task.id())) {
        return Long.MAX_VALUE;
      }
      return knowsLags && task.isStateful()
          ? state.statefulTasksToLagSums().getOrDefault(task.id(), 0L)
          : 0;
    }

    double load() {
      return (double) tasks.size() / state.numProcessingThreads();
    }

    void take(TaskId task, KafkaStreamsAssignment.AssignedTask.Type type) {
      tasks.add(new KafkaStreamsAssignment.AssignedTask(task, type));
    }
  }
}
