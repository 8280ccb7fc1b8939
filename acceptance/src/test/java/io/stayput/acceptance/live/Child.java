package io.stayput.acceptance.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.LoadedApp;
import io.stayput.acceptance.workload.WhileRunning;
import io.stayput.app.cli.Stayput;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Function;
import org.apache.kafka.common.utils.Utils;

/** A process of this test's own, which can be killed, frozen and woken. */
public final class Child implements AutoCloseable {
  /** How a producer's process ends when a send has failed. */
  public static final int SEND_FAILED = 3;

  private final Path directory;
  private final Path log;
  private final Process process;

  private Child(Class<?> main, Function<Path, List<String>> arguments) {
    this(temporaryDirectory(), main, arguments);
  }

  /** Starts a process that keeps its files, and a new log, in this directory. */
  public Child(Path directory, Class<?> main, Function<Path, List<String>> arguments) {
    this.directory = directory;
    try {
      Files.createDirectories(directory);
      log = directory.resolve(System.currentTimeMillis() + ".log");
      List<String> command =
          new ArrayList<>(
              List.of(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-Xmx512m",
                  "-Djava.io.tmpdir=" + directory,
                  "-Dorg.slf4j.simpleLogger.defaultLogLevel="
                      + System.getProperty("child.log", "warn"),
                  "-Dorg.slf4j.simpleLogger.log.org.apache.kafka="
                      + System.getProperty("child.log", "warn"),
                  "-Dorg.slf4j.simpleLogger.log.io.stayput=warn",
                  "-Dorg.slf4j.simpleLogger.showDateTime=true",
                  "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
                  "-cp",
                  System.getProperty("java.class.path"),
                  main.getName()));
      command.addAll(arguments.apply(directory));
      process =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path temporaryDirectory() {
    try {
      return Files.createTempDirectory("stayput-child-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Child tool(List<String> arguments) {
    return new Child(Stayput.class, directory -> arguments);
  }

  /** One more instance of the app. */
  static Child instance(LoadedApp live) {
    return instance(temporaryDirectory(), live.app().settings());
  }

  /** An instance that finds the local state of any earlier one in the directory. */
  public static Child instance(Path directory, Map<String, Object> settings) {
    Map<String, Object> own = new HashMap<>(settings);
    own.put("state.dir", directory.resolve("state"));
    return new Child(directory, AppProcess.class, same -> lines(own));
  }

  /** A producer whose keys start with its name. */
  static Child producer(String name, LoadedApp live, Map<String, ?> extra) {
    return producer(temporaryDirectory(), name, live, extra);
  }

  public static Child producer(Path directory, String name, LoadedApp live, Map<String, ?> extra) {
    Map<String, Object> settings = TestCluster.clientConfig();
    settings.putAll(WhileRunning.follower(live.controlTopic()));
    settings.putAll(Map.of("client.id", name, "topic", live.input()));
    settings.putAll(extra);
    return new Child(directory, ProducerProcess.class, same -> lines(settings));
  }

  /** Settings as a process's arguments. */
  public static List<String> lines(Map<String, ?> settings) {
    return settings.entrySet().stream()
        .map(
            it ->
                it.getKey()
                    + "="
                    + (it.getValue() instanceof Class<?> type ? type.getName() : it.getValue()))
        .toList();
  }

  /** Reads what {@link #lines} wrote. */
  public static Properties settings(String[] lines) throws IOException {
    Properties settings = new Properties();
    settings.load(new StringReader(String.join("\n", lines)));
    return settings;
  }

  /** For a child's main thread: it ends with its input, and so never outlives the test. */
  public static void obey(java.util.function.Consumer<String> onOrder) {
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .forEach(
            order -> {
              onOrder.accept(order);
              System.out.println(order);
            });
    Runtime.getRuntime().halt(0);
  }

  long pid() {
    return process.pid();
  }

  /** Gives an order, and waits until it has been carried out. */
  public void tell(String order) {
    String answer = order + " " + UUID.randomUUID();
    say(answer);
    awaitOutput(answer);
  }

  public void say(String line) {
    new PrintStream(process.getOutputStream(), true, UTF_8).println(line);
  }

  public void awaitOutput(String text) {
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> !process.isAlive() || output().contains(text));
    assertThat(output()).contains(text);
  }

  /** Empty while it runs. */
  public OptionalInt exitCode() {
    return process.isAlive() ? OptionalInt.empty() : OptionalInt.of(process.exitValue());
  }

  public Path log() {
    return log;
  }

  public String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void freeze() {
    signal("STOP");
  }

  public void wake() {
    signal("CONT");
  }

  private void signal(String name) {
    try {
      Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
      assertThat(kill.onExit().join().exitValue() == 0 || !process.isAlive()).isTrue();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void kill() {
    assertThat(process.isAlive()).as("it ran until now: %s", output()).isTrue();
    end();
  }

  /** Kills it if it still runs, and keeps its files. */
  public void end() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    end();
    Utils.delete(directory.toFile());
  }
}
