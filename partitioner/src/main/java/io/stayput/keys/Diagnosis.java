package io.stayput.keys;

import java.io.CharConversionException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InterruptException;

/** Tells what a deserializer's failure means, and words it without credentials. */
final class Diagnosis {
  private static final int NOT_FOUND = 404;
  private static final int MAX_CAUSES = 10;
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)pass|secret|token|user\\.info|jaas|header|\\.key$");
  private static final Pattern USER_INFO = Pattern.compile("(?<=://)[^\\s,]+(?=@)");
  private static final List<String> PARSERS =
      List.of("org.apache.avro.", "com.google.protobuf.", "com.fasterxml.jackson.");

  private final List<String> secrets;

  Diagnosis(Map<String, ?> settings) {
    this.secrets =
        settings.entrySet().stream()
            .flatMap(setting -> secretsIn(setting.getKey(), setting.getValue()))
            .flatMap(secret -> Stream.of(secret, secret.substring(secret.indexOf(':') + 1)))
            .filter(secret -> !secret.isBlank())
            .sorted(Comparator.comparingInt(String::length).reversed())
            .collect(Collectors.toUnmodifiableList());
  }

  private static Stream<String> secretsIn(String name, Object value) {
    if (value instanceof Password) {
      return Stream.of(((Password) value).value());
    }
    String text = String.valueOf(value);
    return SECRET_NAME.matcher(name).find()
        ? Stream.of(text)
        : USER_INFO.matcher(text).results().map(match -> match.group());
  }

  /** Whether the failure came from the way to the registry, and not from the key's bytes. */
  static boolean isOutage(Throwable failure) {
    return chain(failure).stream().anyMatch(Diagnosis::blamesTheRegistry);
  }

  private static boolean blamesTheRegistry(Throwable failure) {
    try {
      // Confluent's RestClientException. A wrong schema id is the key's fault.
      return !failure.getClass().getMethod("getStatus").invoke(failure).equals(NOT_FOUND);
    } catch (ReflectiveOperationException noStatus) {
      return failure instanceof ApiException
          || failure instanceof InterruptException
          || failure instanceof InterruptedException
          || failure instanceof TimeoutException
          || (failure instanceof IOException && !isAboutData(failure));
    }
  }

  /** Parsers throw IOException too, so one counts as the network's unless it is known as theirs. */
  private static boolean isAboutData(Throwable failure) {
    StackTraceElement[] stack = failure.getStackTrace();
    if (Stream.of(stack).anyMatch(frame -> frame.getClassName().endsWith(".RestService"))) {
      return false;
    }
    String origin = stack.length == 0 ? failure.getClass().getName() : stack[0].getClassName();
    return failure instanceof EOFException
        || failure instanceof CharConversionException
        || failure instanceof CharacterCodingException
        || PARSERS.stream().anyMatch(origin::contains);
  }

  /** The messages of the failure and its causes. */
  String describe(Throwable failure) {
    StringBuilder all = new StringBuilder();
    for (Throwable each : chain(failure)) {
      String message = each.getMessage() == null ? each.getClass().getName() : each.getMessage();
      if (all.indexOf(message) < 0) {
        all.append(all.length() == 0 ? "" : ": ").append(message);
      }
    }
    String text = all.toString();
    for (String secret : secrets) {
      text = text.replace(secret, Password.HIDDEN);
    }
    return USER_INFO.matcher(text).replaceAll(Password.HIDDEN).replaceAll("\\s+", " ").strip();
  }

  private static List<Throwable> chain(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable at = failure; at != null && chain.size() < MAX_CAUSES; at = at.getCause()) {
      chain.add(at);
    }
    return chain;
  }
}
