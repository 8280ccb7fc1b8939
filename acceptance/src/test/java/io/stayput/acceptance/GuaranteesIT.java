package io.stayput.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.acceptance.workload.Control;
import io.stayput.acceptance.workload.Feature;
import io.stayput.acceptance.workload.Guarantees;
import io.stayput.acceptance.workload.Guarantees.Violation;
import io.stayput.acceptance.workload.Outcome;
import io.stayput.acceptance.workload.Outcome.Result;
import io.stayput.acceptance.workload.Run;
import io.stayput.acceptance.workload.Scenario;
import io.stayput.acceptance.workload.Scenario.Shape;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.acceptance.workload.Trait;
import io.stayput.acceptance.workload.WhileStopped;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Shows that the checks which every resize must pass can fail, for every feature. */
class GuaranteesIT {
  private final Outcome control = Control.outcome();

  @Test
  void growingWithoutMovingStateBreaksEveryFeature() {
    Scenario scenario = Scenario.from("jump", 2, Trait.IN_MEMORY).then(3).then();
    Outcome run = Run.of(scenario, Control.WORKLOAD, new WhileStopped(GuaranteesIT::onlyGrow));

    Set<Feature> all = scenario.features();
    List<Feature> queryable = all.stream().filter(Feature::hasQueryableStore).toList();
    assertThat(features(Guarantees.sameResults(run, control))).hasSameElementsAs(all);
    assertThat(features(Guarantees.sameStores(run, control))).hasSameElementsAs(queryable);
    assertThat(features(Guarantees.oneOwnerPerKey(run))).hasSameElementsAs(queryable);
    assertThatThrownBy(() -> Guarantees.assertAll(run, control))
        .hasMessageContainingAll("same results, SESSION", "one owner per key, VERSIONED");
  }

  @Test
  void eachSequenceCheckFindsItsOwnFaultOnly() {
    assertThat(broken(results -> {})).isEmpty();
    assertThat(broken(results -> results.remove(3))).containsExactly("nothing lost");
    assertThat(broken(results -> results.remove(results.size() - 1)))
        .containsExactly("nothing lost");
    assertThat(broken(results -> results.add(results.get(3)))).containsExactly("nothing repeated");
    assertThat(broken(results -> Collections.swap(results, 3, 4))).containsExactly("in order");
  }

  /** What the sequence checks say once one key's results in the control are damaged. */
  private List<String> broken(Consumer<List<Result>> damage) {
    List<Result> others = new ArrayList<>();
    List<Result> damaged = new ArrayList<>();
    for (Result result : control.results()) {
      boolean chosen = result.feature() == Feature.KEY_VALUE && result.key().equals("key-2");
      (chosen ? damaged : others).add(result);
    }
    damage.accept(damaged);
    others.addAll(damaged);
    Outcome run =
        new Outcome(control.scenario(), control.eventCounts(), others, control.snapshots());
    List<Violation> violations = new ArrayList<>(Guarantees.inOrder(run));
    violations.addAll(Guarantees.nothingLost(run));
    violations.addAll(Guarantees.nothingRepeated(run));
    return violations.stream().map(Violation::guarantee).toList();
  }

  private static void onlyGrow(Run run, Shape shape) {
    Set<String> topics = TopicRecords.internalTopics(run.app().id(), "");
    topics.addAll(run.inputs());
    topics.forEach(topic -> TestCluster.growTopic(topic, shape.partitions()));
  }

  private static List<Feature> features(List<Violation> violations) {
    return violations.stream().map(Violation::feature).distinct().toList();
  }
}
