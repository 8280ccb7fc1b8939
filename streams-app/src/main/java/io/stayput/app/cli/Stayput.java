package io.stayput.app.cli;

import io.stayput.placement.Layout;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The command line's entry point. */
@Command(
    name = "stayput",
    description = "Grow a Kafka topic while most keys stay put, and move the others' state along.",
    mixinStandardHelpOptions = true,
    versionProvider = Stayput.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    usageHelpWidth = 100,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:success", "1:a refusal or a failed check", "2:wrong usage"},
    subcommands = {
      MeasureCommand.class,
      SimulateCommand.class,
      LocateCommand.class,
      LayoutCommand.class,
      AuditCommand.class,
      BalanceCommand.class,
      ResizeCommand.class,
      RerouteCommand.class,
      StatusCommand.class,
      VerifyCommand.class,
      DemoCommand.class,
      CommandLine.HelpCommand.class,
    })
public final class Stayput {
  private Stayput() {}

  public static void main(String[] args) {
    PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
    System.exit(run(out, err, args));
  }

  /** Runs one command line, with results on {@code out}, and returns its exit code. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    Failures failures = new Failures();
    try {
      return commandLine()
          .setOut(out)
          .setErr(err)
          .setExpandAtFiles(false) // A key may start with @.
          .setParameterExceptionHandler(failures)
          .setExecutionExceptionHandler(failures)
          .execute(args);
    } finally {
      out.flush();
      err.flush();
    }
  }

  static CommandLine commandLine() {
    return new CommandLine(new Stayput()).registerConverter(Layout.class, Stayput::layout);
  }

  private static Layout layout(String text) {
    try {
      return Layout.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"stayput " + Stayput.class.getPackage().getImplementationVersion()};
    }
  }
}
