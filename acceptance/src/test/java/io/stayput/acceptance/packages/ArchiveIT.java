package io.stayput.acceptance.packages;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.CommandRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

@Packaged
class ArchiveIT {
  private final Path home = Program.file("unpacked archive/stayput-0.1.0");

  @Test
  void measuresThroughALink() throws Exception {
    Path link = Files.createTempDirectory(Program.file(""), "bin").resolve("stayput");
    Files.createSymbolicLink(link, home.resolve("bin/stayput"));

    String out =
        new Program(List.of(link.toString(), "measure", "--keys=200", "--layout=slots", "--json"))
            .result();

    assertThat(new CommandRun(0, out, "").json().at("/migrations/0/movedKeys").asInt())
        .isBetween(20, 60);
    assertThat(Program.file("stayput-report.html")).isNotEmptyFile();
  }

  @Test
  void completesCommandsAndOptions() throws Exception {
    assertThat(complete("stayput resi")).isEqualTo("resize");
    assertThat(complete("stayput resize --exe")).isEqualTo("--execute");
  }

  @Test
  void theWindowsLauncherHasWindowsLineEnds() throws Exception {
    assertThat(Files.readString(home.resolve("bin/stayput.cmd")))
        .contains("io.stayput.app.cli.Stayput %*\r\n")
        .doesNotContainPattern("[^\r]\n");
  }

  private String complete(String line) throws Exception {
    String pressTab =
        """
        source "$0"
        COMP_LINE=$1 COMP_WORDS=($1)
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_stayput
        echo "${COMPREPLY[@]}"
        """;
    String script = home.resolve("completion/stayput.bash").toString();
    return new Program(List.of("bash", "-c", pressTab, script, line)).result().strip();
  }
}
