package io.stayput.resize;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Something that cannot be done, or a check that failed. The message is written for the user. */
public final class Refusal extends RuntimeException {
  @SuppressWarnings("AnnotateFormatMethod")
  public Refusal(String format, @Nullable Object... arguments) {
    super(String.format(Locale.ROOT, format, arguments));
  }
}
