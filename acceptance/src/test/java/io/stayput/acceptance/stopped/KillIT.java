package io.stayput.acceptance.stopped;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.app.cli.Stayput;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real process, killed with no chance to clean up, and with its transaction open. */
@Tag("slow")
class KillIT {
  @ParameterizedTest
  @CsvSource({
    "Growing the internal, 0",
    "Copying, 700",
    "Reading the copies, 0",
    "Tombstoning, 100",
    "Verifying, 0",
    "Waiting for someone, 0"
  })
  void theSameCommandFinishesAfterKill9At(String step, long laterMillis) throws Exception {
    Site site = new Site().plant("murmur2", 3);
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                Stayput.class.getName()));
    // The throttle stretches each step, and the process cannot finish before the input is grown.
    command.addAll(
        Site.executing(site.resizeLine(5, "--max-bytes-per-second", "600", "--external-grow")));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      assertThat(lines.lines().anyMatch(line -> line.startsWith(step))).isTrue();
      assertThat(process.waitFor(laterMillis, TimeUnit.MILLISECONDS)).isFalse();
    } finally {
      process.destroyForcibly().waitFor();
    }

    InterruptionIT.assertFinishes(site);
    assertThat(Site.succeeds(site.verify()).out()).contains("as before the resize");
  }
}
