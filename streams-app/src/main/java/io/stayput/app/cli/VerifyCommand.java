package io.stayput.app.cli;

import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Verification;
import java.io.PrintWriter;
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

@Command(name = "verify", description = "Check that each key lies in its owner's partition only.")
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class VerifyCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private EngineOptions engine;
  @Mixin private AppOptions apps;

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      description = "A topic whose records since its last resize to check. Repeatable.")
  private List<String> topics = new ArrayList<>();

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description =
          "The layout to check against. Default: each topic's recorded layout, or else murmur2.")
  private @Nullable Layout layout;

  @Mixin private Output output;

  @Override
  public Integer call() {
    if (apps.ids().isEmpty() && topics.isEmpty()) {
      throw new ParameterException(
          command.commandLine(), "Name what to verify, with --application-id or --topic.");
    }
    Hints hints = apps.hints(Set.of());
    Verification result = engine.call(output, it -> it.verify(apps.ids(), topics, layout, hints));
    output.print(result, out -> print(result, out));
    return result.passed() ? ExitCode.OK : Failures.FAILED;
  }

  private static void print(Verification result, PrintWriter out) {
    if (result.checks().isEmpty()) {
      out.println("There is nothing to verify: no store has a changelog.");
      return;
    }
    Table table = new Table("Topic", "Kind", "Layout", "Entries", "Result");
    for (Verification.Check check : result.checks()) {
      String verdict =
          !check.problem().isEmpty()
              ? "FAILED"
              : check.compared() ? "ok, and as before the resize" : "ok";
      table.row(
          check.topic(), check.kind(), check.layout(), Figures.count(check.entries()), verdict);
    }
    table.print(out);
    out.println();
    result.checks().stream()
        .filter(check -> !check.problem().isEmpty())
        .forEach(check -> out.println(check.topic() + ": " + check.problem() + "."));
    out.println(
        result.passed()
            ? "Each key lies in its owner's partition only."
            : "Verification failed. If the layout is not the one shown, give it with --layout.");
  }
}
