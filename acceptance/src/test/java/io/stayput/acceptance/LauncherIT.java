package io.stayput.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code ./stayput} as a process: through a link, from elsewhere, in an ASCII locale. */
@DisabledOnOs(OS.WINDOWS)
class LauncherIT {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final Predicate<String> PROGRESS =
      Pattern.compile("|(\\[\\d/5]|Starting|Warming|Cleaning|Report:|Interrupted\\.) .*")
          .asMatchPredicate();

  @TempDir Path directory;
  @TempDir Path temporaryFiles;
  private @Nullable Process process;
  private String javaOptions = "";

  @AfterEach
  void tidyUp() throws IOException {
    Files.deleteIfExists(directory.resolve("link"));
    if (process != null) {
      process.destroyForcibly();
    }
  }

  @Test
  void placesAKeyOutsideAsciiAsAProducerWould() throws Exception {
    // The shell spells out the key's bytes, which this JVM's own locale could garble.
    start("locate --layout jump --partitions 1000 $'Z\\xc3\\xbcrich'");

    assertThat(finish())
        .isEqualTo(CommandRun.stayput("locate", "--layout=jump", "--partitions=1000", "Zürich"));
  }

  /** Java refuses to start with two collectors. */
  @Test
  void keepsTheCollectorThatTheUserChose() throws Exception {
    javaOptions = "-XX:+UseG1GC";
    start("locate --layout jump --partitions 12 a");

    assertThat(finish()).isEqualTo(new CommandRun(0, "a\t8\n", ""));
  }

  @Test
  void anInterruptedMeasurementLeavesNoFile() throws Exception {
    interruptOnceRunning("measure");
  }

  @Test
  void anInterruptedMeasurementLeavesNoTopic() throws Exception {
    var before = TestCluster.admin().listTopics().names().get();

    interruptOnceRunning("measure --bootstrap-server " + TestCluster.bootstrapServers());

    assertThat(TestCluster.admin().listTopics().names().get())
        .filteredOn(topic -> topic.startsWith("stayput-measure-"))
        .isSubsetOf(before);
  }

  @Test
  @Tag("slow")
  void theDefaultMeasurementIsExactQuietAndTidy() throws Exception {
    start("measure --json");

    CommandRun run = finish();

    assertThat(run.exitCode()).as(run.err()).isZero();
    List<JsonNode> migrations = new ArrayList<>();
    run.json().get("migrations").forEach(migrations::add);
    assertThat(migrations)
        .extracting(migration -> migration.get("layout").asText())
        .containsExactly("murmur2", "jump", "ring", "slots adopt=murmur2:4");
    assertThat(movedShare(migrations.get(0))).isBetween(0.78, 0.82);
    assertThat(migrations.subList(1, 4))
        .allSatisfy(migration -> assertThat(movedShare(migration)).isBetween(0.17, 0.23));
    assertThat(run.err().lines()).allMatch(PROGRESS);
    assertThat(directory.resolve("stayput-report.html")).isNotEmptyFile();
    assertThat(temporaryFiles).isEmptyDirectory();
  }

  private static double movedShare(JsonNode migration) {
    return migration.get("movedKeys").asDouble() / migration.get("keys").asDouble();
  }

  /** Sends SIGTERM, which takes Ctrl-C's path and which a background build cannot have masked. */
  private void interruptOnceRunning(String arguments) throws Exception {
    start(arguments);
    await().atMost(PATIENCE).until(() -> read("err").contains("[1/5]") || !process.isAlive());
    assertThat(temporaryFiles).as(read("err")).isNotEmptyDirectory();

    process.destroy();

    CommandRun run = finish();
    assertThat(run.out()).isEmpty();
    assertThat(run.err().lines()).contains("Interrupted. Cleaning up...").allMatch(PROGRESS);
    assertThat(temporaryFiles).isEmptyDirectory();
  }

  private void start(String arguments) throws IOException {
    Path launcher = Path.of(System.getProperty("stayput.root"), "stayput");
    Files.createSymbolicLink(directory.resolve("link"), launcher);
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-c", "exec ./link " + arguments)
            .directory(directory.toFile())
            .redirectOutput(directory.resolve("out").toFile())
            .redirectError(directory.resolve("err").toFile());
    shell.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPTIONS"));
    shell.environment().put("LC_ALL", "C");
    shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
    shell
        .environment()
        .put("JAVA_OPTS", javaOptions + " -Xmx1g -Djava.io.tmpdir=" + temporaryFiles);
    process = shell.start();
  }

  private CommandRun finish() throws Exception {
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as(read("err")).isTrue();
    return new CommandRun(process.exitValue(), read("out"), read("err"));
  }

  private String read(String stream) throws IOException {
    return Files.readString(directory.resolve(stream));
  }
}
