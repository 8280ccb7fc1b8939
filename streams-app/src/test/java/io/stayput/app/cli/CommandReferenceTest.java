package io.stayput.app.cli;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Generates the reference in the docs from the commands themselves. */
class CommandReferenceTest {
  private static final Path PAGE = Path.of("../docs/command-line.md");
  private static final Path FRESH = Path.of("target/command-line.md");
  private static final String MARKER_END = "when it is out of date. -->\n";
  private static final String HEADER = "| Option | Meaning |\n|---|---|\n";

  /** An option that this many commands describe alike is listed once. */
  private static final int SHARED = 3;

  private record Row(String name, String label, String meaning) {
    static Row of(ArgSpec arg) {
      String name = arg instanceof OptionSpec option ? option.longestName() : "";
      String label = arg.arity().max() == 0 ? "" : arg.paramLabel();
      return new Row(name, label, markdown(arg.description()));
    }

    @Override
    public String toString() {
      return "| `" + (name + " " + label).strip() + "` | " + meaning + " |\n";
    }
  }

  @Test
  void thePageIsUpToDate() throws IOException {
    String page = Files.readString(PAGE).replace("\r", "");
    String fresh = page.substring(0, page.indexOf(MARKER_END)) + MARKER_END + reference();
    Files.writeString(FRESH, fresh);

    assertThat(page).as("Copy streams-app/%s to docs/", FRESH).isEqualTo(fresh);
  }

  private static String reference() {
    List<CommandSpec> commands =
        Stayput.commandLine().getSubcommands().values().stream()
            .map(CommandLine::getCommandSpec)
            .filter(command -> !command.helpCommand() && !command.usageMessage().hidden())
            .toList();
    Map<Row, Long> uses =
        commands.stream()
            .flatMap(command -> args(command).map(Row::of))
            .collect(groupingBy(row -> row, counting()));
    List<Row> shared =
        uses.keySet().stream()
            .filter(row -> uses.get(row) >= SHARED)
            .sorted(Comparator.comparing(Row::name))
            .toList();
    return commands.stream().map(command -> section(command, shared)).collect(joining())
        + "\n## Shared options\n\n"
        + shared.stream().map(Row::toString).collect(joining("", HEADER, ""));
  }

  private static String section(CommandSpec command, List<Row> shared) {
    String required =
        args(command)
            .filter(arg -> arg.required() && arg.group() == null)
            .map(Row::of)
            .map(
                row ->
                    " "
                        + (row.name().isEmpty()
                            ? row.label() + "..."
                            : row.name() + " " + row.label()))
            .collect(joining());
    List<Row> rows = args(command).map(Row::of).toList();
    String own =
        rows.stream().filter(row -> !shared.contains(row)).map(Row::toString).collect(joining());
    return String.join(
        "\n",
        "\n## `" + command.name() + "`\n",
        markdown(command.usageMessage().description()) + "\n",
        "```text\n" + command.qualifiedName() + required + " [OPTIONS]\n```\n",
        (own.isEmpty() ? "" : HEADER + own + "\n")
            + shared.stream()
                .filter(rows::contains)
                .map(row -> "`" + row.name() + "`")
                .collect(joining(", ", "[Shared options](#shared-options): ", ".\n")));
  }

  private static Stream<ArgSpec> args(CommandSpec command) {
    return command.args().stream()
        .filter(arg -> !arg.hidden())
        .filter(arg -> !(arg instanceof OptionSpec it && (it.usageHelp() || it.versionHelp())));
  }

  private static String markdown(String[] lines) {
    return String.join(" ", lines)
        .replaceAll("--[a-z-]*|(?<!\\w)_\\w+", "`$0`")
        .replaceAll("(?<!\\w)'(\\w[^']*)'(?!\\w)", "`$1`");
  }
}
