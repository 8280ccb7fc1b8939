package io.stayput.app.cli;

import io.stayput.placement.Layout;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.TypeConversionException;

/** The command line's entry point. */
@Command(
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
public final class Stayput extends Root {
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
      return commandLine(args)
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

  /** Reading a command's options takes time, so only the one that is named is read. */
  static CommandLine commandLine(String... args) {
    return Arrays.stream(Stayput.class.getAnnotation(Command.class).subcommands())
        .filter(type -> type != CommandLine.HelpCommand.class)
        .filter(type -> args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0]))
        .findFirst()
        .map(type -> new CommandLine(new Root()).addSubcommand(type))
        .orElseGet(() -> new CommandLine(new Stayput()))
        .registerConverter(Layout.class, Stayput::layout);
  }

  private static Layout layout(String text) {
    try {
      return Layout.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}
