package io.stayput.acceptance.keys;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** Apicurio's registry in a process of its own, on loopback. The slow profile fetches it. */
final class RegistryServer implements AutoCloseable {
  private static final Path HOME = Path.of("target/registry");
  private static final Path LOG = HOME.resolve("server.log");
  private static final Pattern LISTENING =
      Pattern.compile("Listening on: (http://127\\.0\\.0\\.1:\\d+)");

  private final Process process;

  /** Returns at once, so that the broker can start meanwhile. */
  RegistryServer() throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx512m",
                "-Dquarkus.http.host=127.0.0.1",
                "-Dquarkus.http.port=0",
                "-jar",
                HOME.resolve("apicurio-registry-app-2.3.1.Final-runner.jar").toString())
            .redirectErrorStream(true)
            .redirectOutput(LOG.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  /** Where it speaks Confluent's API, once it does. */
  String url() {
    return await("the registry, which logs to " + LOG)
            .atMost(Duration.ofMinutes(2))
            .failFast(() -> !process.isAlive())
            .until(
                () -> LISTENING.matcher(Files.readString(LOG)).results().findFirst(),
                Optional::isPresent)
            .orElseThrow()
            .group(1)
        + "/apis/ccompat/v6";
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
