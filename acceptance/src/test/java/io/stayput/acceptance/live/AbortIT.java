package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.workload.LoadedApp;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code resize --abort} backs out until the cut. */
class AbortIT {
  @Test
  void itWorksInEachPhaseBeforeTheCutAndAResizeCanFollow() {
    try (Drill drill = new Drill()) {
      LoadedApp live = drill.live;
      assertThat(live.command("resize", "--abort", "--execute").err()).contains("nothing to abort");

      for (Moment moment : List.of(Moment.GROW, Moment.COPY, Moment.CUT)) {
        drill.killToolAt(moment);
        assertThat(live.command("layout", "--topic", live.input(), "--set", "murmur2").err())
            .contains("A resize is unfinished");
        assertThat(live.command("resize", "--abort").out()).contains("Nothing has changed");
        assertThat(live.command("resize", "--abort", "--topic", "other", "--execute").err())
            .contains("The unfinished resize is of " + live.input());

        CommandRun abort = live.command("resize", "--abort", "--execute");

        assertThat(abort.out()).as("%s", abort).contains("Aborted", "partitions=2");
        assertThat(live.command("status").out()).contains("aborted");
        drill.assertVerified();
      }

      int count = drill.killToolAt(Moment.DRAIN);
      assertThat(live.command("resize", "--abort", "--execute").err())
          .contains("too late", "--partitions " + count);
      assertThat(live.command("status").out()).contains("frozen", "Nothing has worked on it");
      drill.resize(count);

      live.assertExact();
      drill.assertVerified();
    }
  }
}
