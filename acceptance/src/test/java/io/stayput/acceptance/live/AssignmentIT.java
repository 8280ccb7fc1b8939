package io.stayput.acceptance.live;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.acceptance.workload.WhileRunning;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TaskMetadata;
import org.apache.kafka.streams.ThreadMetadata;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.processor.TaskId;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Outside a resize, an app with the supplier gets its tasks as one without it does. */
@Tag("slow")
@ParameterizedClass(name = "with the supplier: {0}")
@ValueSource(booleans = {false, true})
class AssignmentIT {
  private final Input input = Input.of(6).recorded("murmur2");
  private final TestApp app;

  AssignmentIT(boolean supplier) {
    app = new TestApp(TestCluster.uniqueName("tasks"), List.of(input.name()), config -> counting());
    app.configure(supplier ? WhileRunning.supplier(input.control()) : Map.of());
  }

  private Topology counting() {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(input.name()).groupByKey().count(Materialized.as("counts"));
    return builder.build();
  }

  @AfterEach
  void stop() {
    app.close();
  }

  @Test
  void aNewInstanceWarmsUpTasksBeforeItGetsThem() {
    TopicRecords.write(Map.of(), input.events());
    app.configure(Map.of("acceptable.recovery.lag", 0)).start(1);
    app.awaitCaughtUp();

    app.start(1);

    awaitCounts(ThreadMetadata::standbyTasks, 0, 2);
    awaitCounts(ThreadMetadata::activeTasks, 6, 0);
  }

  @Test
  void tasksAreBalancedAndStickyAndStandbysAreInAnotherZone() {
    app.configure(Map.of("num.standby.replicas", 1, "rack.aware.assignment.tags", "zone"));
    for (String zone : List.of("east", "east", "west")) {
      app.configure(Map.of("client.tag.zone", zone)).start(1);
    }

    awaitCounts(ThreadMetadata::activeTasks, 2, 2, 2);
    app.awaitThat(
        "keeps the standbys of all the east's tasks in the west",
        () -> {
          List<Set<TaskId>> active = tasks(ThreadMetadata::activeTasks);
          Set<TaskId> east = new HashSet<>(active.get(0));
          east.addAll(active.get(1));
          return east.size() == 4 && tasks(ThreadMetadata::standbyTasks).get(2).equals(east);
        });

    List<Set<TaskId>> before = tasks(ThreadMetadata::activeTasks);
    app.instances().get(1).removeStreamThread();
    app.instances().get(1).addStreamThread();
    awaitCounts(ThreadMetadata::activeTasks, 2, 2, 2);
    app.awaitThat(
        "has its tasks where they were", () -> tasks(ThreadMetadata::activeTasks).equals(before));
  }

  private void awaitCounts(Function<ThreadMetadata, Set<TaskMetadata>> kind, Integer... counts) {
    app.awaitThat(
        "has tasks " + List.of(counts),
        () -> tasks(kind).stream().map(Set::size).toList().equals(List.of(counts)));
  }

  private List<Set<TaskId>> tasks(Function<ThreadMetadata, Set<TaskMetadata>> kind) {
    return app.instances().stream()
        .map(
            instance ->
                instance.metadataForLocalThreads().stream()
                    .flatMap(thread -> kind.apply(thread).stream())
                    .map(TaskMetadata::taskId)
                    .collect(Collectors.toSet()))
        .toList();
  }
}
