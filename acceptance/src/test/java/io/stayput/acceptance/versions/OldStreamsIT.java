package io.stayput.acceptance.versions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.stayput.acceptance.workload.StreamsVersion;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Every test of the store kinds, slow ones included, with apps and producers on Kafka 3.9. */
@Tag("old-streams")
@EnabledIfSystemProperty(named = "stayput.tags", matches = "old-streams")
class OldStreamsIT {
  private static ClassLoader loader;

  @BeforeAll
  static void load() throws Exception {
    loader = OldKafkaLoader.on(Path.of("target", "old-streams"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ExactResizeIT", "live.LiveStoresIT"})
  void passes(String suite) throws Exception {
    TestExecutionSummary summary = run(loader.loadClass("io.stayput.acceptance." + suite));

    Assertions.assertAll(summary.getFailures().stream().map(OldStreamsIT::rethrowing));
    assertThat(summary.getTestsSucceededCount())
        .isPositive()
        .isEqualTo(summary.getTestsFoundCount());
    assertThat(loader.loadClass(StreamsVersion.class.getName()).getMethod("reported").invoke(null))
        .as("the versions in the apps' own metrics")
        .isEqualTo(Set.of("3.9.2"));
  }

  private static TestExecutionSummary run(Class<?> suite) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    // With none, each of the two Kafkas looks for plugins in its own loader.
    Thread.currentThread().setContextClassLoader(null);
    try {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request().selectors(selectClass(suite)).build(),
              listener);
    } finally {
      Thread.currentThread().setContextClassLoader(context);
    }
    return listener.getSummary();
  }

  private static Executable rethrowing(TestExecutionSummary.Failure failure) {
    return () -> {
      throw new AssertionError(
          failure.getTestIdentifier().getDisplayName() + ": " + failure.getException(),
          failure.getException());
    };
  }
}
