package io.stayput.app.cli;

import io.stayput.app.keys.KeyFileException;
import io.stayput.app.measure.MeasurementException;
import io.stayput.resize.Refusal;
import java.io.PrintWriter;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns each expected failure into a sentence and an exit code. Only a bug shows its stack. */
final class Failures implements IParameterExceptionHandler, IExecutionExceptionHandler {
  /** The exit code of a refusal or a failed check. */
  static final int FAILED = 1;

  /** Failures whose message is written for the user. */
  private static final List<Class<? extends Exception>> REFUSALS =
      List.of(Refusal.class, KeyFileException.class, MeasurementException.class);

  @Override
  public int handleParseException(ParameterException failure, String[] args) {
    CommandLine command = failure.getCommandLine();
    PrintWriter err = command.getErr();
    err.println(failure.getMessage());
    UnmatchedArgumentException.printSuggestions(failure, err);
    if (args.length == 0) {
      command.usage(err);
    } else {
      err.printf("See '%s --help'.%n", command.getCommandSpec().qualifiedName());
    }
    return ExitCode.USAGE;
  }

  @Override
  public int handleExecutionException(Exception failure, CommandLine command, ParseResult parsed) {
    PrintWriter err = command.getErr();
    if (isRefusal(failure)) {
      err.println(failure.getMessage());
    } else if (failure instanceof TimeoutException) {
      err.printf(
          "The cluster did not answer in time (%s). Check --bootstrap-server, and --command-config"
              + " if it needs TLS or SASL.%n",
          failure.getMessage());
    } else if (failure instanceof AuthenticationException
        || failure instanceof AuthorizationException) {
      err.printf(
          "The cluster denied access (%s). Check the login in --command-config, and its ACLs.%n",
          withCauses(failure));
    } else if (failure instanceof KafkaException) {
      err.println("Kafka reported: " + withCauses(failure));
    } else {
      failure.printStackTrace(err);
    }
    printSuppressed(failure, err);
    return FAILED;
  }

  /** Reports what a failed command could not clean up. */
  static void printSuppressed(Exception failure, PrintWriter err) {
    for (Throwable suppressed : failure.getSuppressed()) {
      if (isRefusal(suppressed)) {
        err.println(suppressed.getMessage());
      }
    }
  }

  private static boolean isRefusal(Throwable failure) {
    return REFUSALS.stream().anyMatch(type -> type.isInstance(failure));
  }

  private static String withCauses(Throwable failure) {
    StringBuilder text = new StringBuilder(String.valueOf(failure.getMessage()));
    for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
      String message = cause.getMessage();
      if (message != null && text.indexOf(message) < 0) {
        text.append(": ").append(message);
      }
    }
    return text.toString();
  }
}
