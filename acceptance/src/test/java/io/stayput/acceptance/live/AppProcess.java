package io.stayput.acceptance.live;

import io.stayput.acceptance.workload.Feature;
import io.stayput.acceptance.workload.LoadedApp;
import io.stayput.acceptance.workload.Run;
import io.stayput.acceptance.workload.Scenario;
import io.stayput.acceptance.workload.Trait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;

/** An instance of an app in a {@link Child}, which can be told to {@code close}. */
public final class AppProcess {
  private static final String FEATURES = "test.features";
  private static final String TRAITS = "test.traits";

  private AppProcess() {}

  /** Settings that give it a scenario's topology. Without them it has that of {@link LoadedApp}. */
  public static Map<String, Object> of(Scenario scenario) {
    return Map.of(FEATURES, scenario.features(), TRAITS, scenario.traits());
  }

  public static void main(String[] lines) throws IOException {
    Properties settings = Child.settings(lines);
    KafkaStreams app = new KafkaStreams(topology(settings), settings);
    app.setUncaughtExceptionHandler(
        failure -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
          return null;
        });
    app.start();
    Child.obey(
        order ->
            app.close(CloseOptions.groupMembershipOperation(GroupMembershipOperation.LEAVE_GROUP)));
  }

  private static Topology topology(Properties settings) {
    String id = settings.getProperty("application.id");
    if (!settings.containsKey(FEATURES)) {
      return LoadedApp.topology(id, UnaryOperator.identity());
    }
    Trait[] traits = names(settings, TRAITS).map(Trait::valueOf).toArray(Trait[]::new);
    List<Feature> features = names(settings, FEATURES).map(Feature::valueOf).toList();
    Scenario scenario = Scenario.from("murmur2", 1, traits).without(it -> !features.contains(it));
    return Run.topology(id, scenario, settings);
  }

  private static Stream<String> names(Properties settings, String name) {
    return Pattern.compile("\\w+")
        .matcher(settings.getProperty(name))
        .results()
        .map(MatchResult::group);
  }
}
