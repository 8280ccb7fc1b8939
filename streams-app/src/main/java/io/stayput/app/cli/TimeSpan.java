package io.stayput.app.cli;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a length of time such as 500ms, 30s, 7m or 2h. */
final class TimeSpan implements ITypeConverter<Duration> {
  private static final Pattern FORM = Pattern.compile("(\\d{1,6})(ms|s|m|h)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms",
          ChronoUnit.MILLIS,
          "s",
          ChronoUnit.SECONDS,
          "m",
          ChronoUnit.MINUTES,
          "h",
          ChronoUnit.HOURS);

  @Override
  public Duration convert(String text) {
    Matcher span = FORM.matcher(text);
    if (!span.matches()) {
      throw new TypeConversionException(
          "'" + text + "' is not a length of time, such as 30s, 7m or 2h.");
    }
    return Duration.of(Long.parseLong(span.group(1)), UNITS.get(span.group(2)));
  }
}
