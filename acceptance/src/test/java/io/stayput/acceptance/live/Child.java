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
import java.io.OutputStream;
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
import java.util.Properties;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KafkaStreams;

/** A process of this test's own, which can be killed, frozen and woken. */
final class Child implements AutoCloseable {
  private final Path directory;
  private final Process process;

  private Child(Class<?> main, Function<Path, List<String>> arguments) {
    try {
      directory = Files.createTempDirectory("stayput-child-");
      List<String> command =
          new ArrayList<>(
              List.of(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-Xmx256m",
                  "-Djava.io.tmpdir=" + directory,
                  "-Dorg.slf4j.simpleLogger.log.io.stayput=warn",
                  "-cp",
                  System.getProperty("java.class.path"),
                  main.getName()));
      command.addAll(arguments.apply(directory));
      process =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(directory.resolve("log").toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Child tool(List<String> arguments) {
    return new Child(Stayput.class, directory -> arguments);
  }

  /** One more instance of the app. */
  static Child instance(LoadedApp live) {
    return new Child(
        AppProcess.class,
        directory -> {
          Map<String, Object> settings = new HashMap<>(live.app().settings());
          settings.put("state.dir", directory.resolve("state"));
          return lines(settings);
        });
  }

  /** A producer with a short lease, whose keys start with its name. */
  static Child producer(String name, LoadedApp live, Map<String, ?> extra) {
    Map<String, Object> settings = TestCluster.clientConfig();
    settings.putAll(WhileRunning.follower(live.controlTopic()));
    settings.putAll(Map.of("client.id", name, "topic", live.input(), "stayput.lease.ms", 3_000));
    settings.putAll(extra);
    return new Child(ProducerProcess.class, directory -> lines(settings));
  }

  private static List<String> lines(Map<String, Object> settings) {
    return settings.entrySet().stream()
        .map(
            it ->
                it.getKey()
                    + "="
                    + (it.getValue() instanceof Class<?> type ? type.getName() : it.getValue()))
        .toList();
  }

  private static Properties settings(String[] lines) throws IOException {
    Properties settings = new Properties();
    settings.load(new StringReader(String.join("\n", lines)));
    return settings;
  }

  long pid() {
    return process.pid();
  }

  /** Has a producer {@code send} an event for each of its keys, or {@code flush}. */
  void tell(String order) {
    String answer = order + " " + UUID.randomUUID();
    PrintStream input = new PrintStream(process.getOutputStream(), true, UTF_8);
    input.println(answer);
    awaitOutput(answer);
  }

  void awaitOutput(String text) {
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> !process.isAlive() || output().contains(text));
    assertThat(output()).contains(text);
  }

  private String output() {
    try {
      return Files.readString(directory.resolve("log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void freeze() {
    signal("STOP");
  }

  void wake() {
    signal("CONT");
  }

  private void signal(String name) {
    try {
      Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
      assertThat(kill.onExit().join().exitValue()).isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void kill() {
    assertThat(process.isAlive()).as("it ran until now: %s", output()).isTrue();
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Utils.delete(directory.toFile());
  }

  /** Like the producer below, it ends with its input, and so never outlives the test. */
  static final class AppProcess {
    public static void main(String[] lines) throws IOException {
      Properties settings = settings(lines);
      String id = settings.getProperty("application.id");
      KafkaStreams app =
          new KafkaStreams(LoadedApp.topology(id, UnaryOperator.identity()), settings);
      app.setUncaughtExceptionHandler(
          failure -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
            return null;
          });
      app.start();
      System.in.transferTo(OutputStream.nullOutputStream());
      Runtime.getRuntime().halt(0);
    }
  }

  static final class ProducerProcess {
    private static final int KEYS = 50;

    @SuppressWarnings("FutureReturnValueIgnored") // The topic shows what has landed.
    public static void main(String[] lines) throws IOException {
      Properties settings = settings(lines);
      BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      try (var producer =
          new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
        int number = 0;
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
          if (order.startsWith("flush")) {
            producer.flush();
          } else {
            number++;
            for (int key = 0; key < KEYS; key++) {
              producer.send(
                  new ProducerRecord<>(
                      settings.getProperty("topic"),
                      settings.getProperty("client.id") + "-" + key,
                      String.valueOf(number)));
            }
          }
          System.out.println(order);
        }
      }
    }
  }
}
