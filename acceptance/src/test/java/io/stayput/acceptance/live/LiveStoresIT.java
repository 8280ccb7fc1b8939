package io.stayput.acceptance.live;

import static io.stayput.acceptance.workload.Trait.CACHED;
import static io.stayput.acceptance.workload.Trait.EXACTLY_ONCE;
import static io.stayput.acceptance.workload.Trait.HEADER_STORES;
import static io.stayput.acceptance.workload.Trait.IN_MEMORY;
import static io.stayput.acceptance.workload.Trait.STANDBYS;
import static io.stayput.acceptance.workload.Trait.TWO_THREADS;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.acceptance.workload.Control;
import io.stayput.acceptance.workload.Feature;
import io.stayput.acceptance.workload.Guarantees;
import io.stayput.acceptance.workload.Run;
import io.stayput.acceptance.workload.Scenario;
import io.stayput.acceptance.workload.WhileRunning;
import io.stayput.resize.Refusal;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A running app that is resized ends with the stores and results of one that never was. */
class LiveStoresIT {
  static Stream<Arguments> quick() {
    return Stream.of(
        Arguments.of(
            Scenario.from("jump", 2, CACHED, STANDBYS).then(3).then(4),
            WhileRunning.JUST_BEFORE_THE_CUT));
  }

  static Stream<Arguments> more() {
    return Stream.of(
        Arguments.of(
            Scenario.from("slots adopt=murmur2:2", 2, IN_MEMORY, EXACTLY_ONCE).then(3, 4).then(5),
            WhileRunning.JUST_AFTER_THE_CUT),
        Arguments.of(
            Scenario.from("murmur2", 2, EXACTLY_ONCE, CACHED, TWO_THREADS)
                .then(3)
                .then(4)
                .without(Feature::isVersioned),
            WhileRunning.JUST_AFTER_THE_CUT),
        Arguments.of(
            Scenario.from("ring", 4, HEADER_STORES)
                .then(2)
                .thenTo("jump", 2)
                .without(Feature::isVersioned),
            WhileRunning.JUST_BEFORE_THE_CUT));
  }

  @ParameterizedTest
  @MethodSource("quick")
  void equalsTheControl(Scenario scenario, WhileRunning procedure) {
    Scenario live = scenario.without(Feature.EMIT_FINAL::equals);
    Guarantees.assertAll(Run.of(live, Control.WORKLOAD, procedure), Control.outcome());
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("more")
  void equalsTheControlInMoreCombinations(Scenario scenario, WhileRunning procedure) {
    equalsTheControl(scenario, procedure);
  }

  @Tag("slow")
  @Test
  void anAppThatEmitsFinalResultsIsRefused() {
    Scenario scenario =
        Scenario.from("jump", 2).then(3).then().without(feature -> feature != Feature.EMIT_FINAL);
    assertThatThrownBy(() -> Run.of(scenario, Control.WORKLOAD, WhileRunning.JUST_BEFORE_THE_CUT))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("closing-changelog", "emits final results", "Stop the app");
  }
}
