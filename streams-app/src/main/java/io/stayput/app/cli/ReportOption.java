package io.stayput.app.cli;

import static java.util.Objects.requireNonNull;

import io.stayput.app.report.Html;
import io.stayput.app.report.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A mixin for the HTML report. Its path is checked before the command does anything. */
final class ReportOption {
  static final String DEFAULT_FILE = "stayput-report.html";

  @Option(
      names = "--report",
      paramLabel = "FILE",
      converter = HtmlFile.class,
      description = "Write the result as one HTML file, with charts.")
  private @Nullable Path file;

  boolean isGiven() {
    return file != null;
  }

  /** Writes the page if the option was given. */
  void write(Output output, Supplier<Page> page) {
    if (isGiven()) {
      writeAlways(output, page.get());
    }
  }

  /** A failure here only warns: the command's work is done, and its exit code speaks of that. */
  void writeAlways(Output output, Page page) {
    Path target = Objects.requireNonNullElse(file, Path.of(DEFAULT_FILE)).toAbsolutePath();
    try {
      Files.writeString(target, Html.render(page));
      output.aside().printf("%nReport: %s%n", target);
    } catch (IOException e) {
      output
          .err()
          .printf(
              "Cannot write the report to %s (%s). Name another file with --report.%n", target, e);
    }
  }

  private static final class HtmlFile implements ITypeConverter<Path> {
    @Override
    public Path convert(String name) {
      Path path = Path.of(name).toAbsolutePath();
      // The file is replaced, so a slip must not hit the user's keys or settings.
      if (!name.matches("(?is).*\\.html?")) {
        throw new TypeConversionException(name + " must end in .html.");
      }
      Path directory = requireNonNull(path.getParent());
      if (!Files.isDirectory(directory)
          || Files.isDirectory(path)
          || !Files.isWritable(Files.exists(path) ? path : directory)) {
        throw new TypeConversionException(
            "cannot write " + name + ". Name a file in a directory that exists and is writable.");
      }
      return path;
    }
  }
}
