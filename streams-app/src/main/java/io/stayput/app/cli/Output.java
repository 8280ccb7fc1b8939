package io.stayput.app.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A mixin for what a command prints: its result on stdout, and its progress on stderr. */
final class Output {
  @SuppressWarnings("NullAway.Init") // Injected by picocli.
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--json", description = "Print the result as JSON, for scripts.")
  private boolean json;

  /** Prints the record {@code result} under {@code --json}, and otherwise calls {@code text}. */
  void print(Object result, Consumer<PrintWriter> text) {
    PrintWriter out = command.commandLine().getOut();
    if (json) {
      out.println(toJson(result));
    } else {
      text.accept(out);
    }
    out.flush();
  }

  /** Where messages that are not the result go. */
  PrintWriter err() {
    return command.commandLine().getErr();
  }

  /** Where a line goes that follows the result, and that must not spoil its JSON. */
  PrintWriter aside() {
    return json ? err() : command.commandLine().getOut();
  }

  /** Says how many rows or records had no key, if any. */
  void leftOut(String items, long count) {
    if (count > 0) {
      err().println(items + " left out for having no key: " + Figures.count(count));
    }
  }

  /** Close it before printing the result. */
  ConsoleProgress progress() {
    return new ConsoleProgress(err(), Boolean.getBoolean("stayput.terminal"));
  }

  private static String toJson(Object result) {
    SimpleModule durations =
        new SimpleModule()
            .addSerializer(Duration.class, new StdDelegatingSerializer(new Seconds()));
    try {
      return JsonMapper.builder()
          .addModule(durations)
          .build()
          .writerWithDefaultPrettyPrinter()
          .writeValueAsString(result);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Seconds extends StdConverter<Duration, Double> {
    @Override
    public Double convert(Duration duration) {
      return duration.toMillis() / 1000.0;
    }
  }
}
