package io.stayput.app.cli;

import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A mixin that names Streams apps, and says about them what the cluster cannot. */
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class AppOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--application-id", paramLabel = "ID", description = "A Streams app. Repeatable.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--topology",
      paramLabel = "[ID=]FILE",
      description =
          "The output of the app's Topology.describe(). Name the app if there are several.")
  private List<String> topologies = new ArrayList<>();

  @Option(
      names = "--store",
      paramLabel = "STORE=KIND",
      description =
          "How to read a store's keys where its data cannot tell: key-value, versioned, window,"
              + " session, outer-join, windowed-suppress, grace-buffer, subscription, or the name of"
              + " a key extractor class. Repeatable.")
  private Map<String, String> storeKinds = new HashMap<>();

  @Option(
      names = "--internal-layout",
      paramLabel = "LAYOUT",
      description = "The layout of the app's repartition topics, if it is not --layout.")
  private @Nullable Layout internalLayout;

  List<String> ids() {
    return ids;
  }

  Hints hints(Set<String> keptTopics) {
    Map<String, String> descriptions = new HashMap<>();
    for (String given : topologies) {
      String id = ids.stream().filter(app -> given.startsWith(app + "=")).findFirst().orElse(null);
      if (id == null && ids.size() != 1) {
        throw new ParameterException(
            command.commandLine(),
            "--topology " + given + " must name one of the --application-id values, as ID=FILE.");
      }
      String file = id == null ? given : given.substring(id.length() + 1);
      try {
        descriptions.put(id == null ? ids.get(0) : id, Files.readString(Path.of(file)));
      } catch (IOException e) {
        throw new ParameterException(
            command.commandLine(), "--topology: cannot read " + file + " as UTF-8 text.", e);
      }
    }
    return new Hints(descriptions, storeKinds, internalLayout, keptTopics);
  }
}
