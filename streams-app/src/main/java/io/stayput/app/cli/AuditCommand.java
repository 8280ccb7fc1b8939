package io.stayput.app.cli;

import io.stayput.placement.Layout;
import io.stayput.resize.audit.Audit;
import io.stayput.resize.audit.AuditRequest;
import io.stayput.resize.audit.TopicSample;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "audit",
    description = "Find the layout that wrote a topic, and the line to adopt it.")
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class AuditCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private EngineOptions engine;

  @Option(names = "--topic", paramLabel = "TOPIC", description = "A topic to audit. Repeatable.")
  private List<String> topics = new ArrayList<>();

  @Mixin private AppOptions apps;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description = "The layout that the writers should follow. Default: the recorded one, if any.")
  private @Nullable Layout layout;

  @Option(
      names = "--sample",
      paramLabel = "N",
      converter = SampleSize.class,
      description = SampleSize.DESCRIPTION)
  private int records = TopicSample.DEFAULT_RECORDS;

  @Mixin private Output output;

  @Override
  public Integer call() {
    if (apps.ids().isEmpty() && topics.isEmpty()) {
      throw new ParameterException(
          command.commandLine(), "Name what to audit, with --topic or --application-id.");
    }
    AuditRequest request =
        new AuditRequest(topics, apps.ids(), layout, apps.hints(Set.of()), records);
    Audit audit = engine.call(output, it -> it.audit(request));
    output.print(audit, out -> new AuditText(out).print(audit));
    return audit.passed() ? ExitCode.OK : Failures.FAILED;
  }
}
