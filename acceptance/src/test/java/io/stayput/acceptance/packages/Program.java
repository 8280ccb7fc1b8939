package io.stayput.acceptance.packages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** A process in the directory where {@code .ci/packages} has built everything. */
final class Program implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Path out = Files.createTempFile(file(""), "out", ".log");
  private final Path err = Files.createTempFile(file(""), "err", ".log");
  private final Process process;

  Program(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(file("").toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    process = builder.start();
  }

  static Path file(String name) {
    return Path.of(System.getProperty("stayput.packages"), name);
  }

  static Program java(List<String> arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new Program(
        Stream.concat(Stream.of(java, "-XX:TieredStopAtLevel=1"), arguments.stream()).toList());
  }

  void type(String text) {
    try {
      process.getOutputStream().write(text.getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(log(), e);
    }
  }

  /** Waits until {@code check} passes, which must happen while the program runs. */
  void eventually(ThrowingRunnable check) {
    try {
      await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(500))
          .failFast(() -> !process.isAlive())
          .ignoreExceptions()
          .untilAsserted(check);
    } catch (RuntimeException e) {
      throw new AssertionError(log(), e);
    }
  }

  /** Waits for the program to succeed, and returns what it printed on stdout. */
  String result() throws IOException, InterruptedException {
    try (Program running = this) {
      assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as(this::log).isTrue();
      assertThat(process.exitValue()).as(this::log).isZero();
      return Files.readString(out);
    }
  }

  String log() {
    try {
      return Files.readString(out) + Files.readString(err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
