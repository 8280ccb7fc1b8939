package io.stayput.acceptance.stopped;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportIT {
  @TempDir Path directory;

  @Test
  void reportsThePlanAndTheResizeAndKeepsThatReport() throws IOException {
    Site site = new Site().plant("jump", 3);
    Path report = directory.resolve("report.html");
    String[] options = {"--layout=jump", "--report=" + report};
    long moving = Site.keys().stream().filter(key -> Site.owner(key, "jump", 4) == 3).count();
    String share =
        String.format(Locale.ROOT, "%.1f%% of the keys under jump", 100.0 * moving / Site.KEYS);

    site.plan(4, options);
    assertThat(report).content(UTF_8).contains("3 to 4 partitions would move " + share);

    site.resize(4, options);
    String written = Files.readString(report);
    assertThat(written.replace("&quot;", "'"))
        .contains("3 to 4 partitions moved " + share, "'phase':'copy'", "'column':3");

    assertThat(site.resize(4, options).err()).contains("No report was written");
    assertThat(report).content(UTF_8).isEqualTo(written);
  }
}
