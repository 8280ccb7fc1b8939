package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.workload.LoadedApp;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An app and its producers go through resizes without a restart. */
class LiveResizeIT {
  @Test
  void aLoadedAppGrowsShrinksAndGrowsAgain() {
    try (LoadedApp live = new LoadedApp(4, Map.of("num.stream.threads", 2))) {
      live.addProducer(Map.of());
      live.addProducer(Map.of());
      live.addProducer(Map.of("transactional.id", live.id() + ".writer"));
      live.start(2);

      int before = 4;
      for (int partitions : List.of(6, 12, 8, 12)) {
        live.load().awaitMore(1_000);
        CommandRun run =
            live.command(
                "resize",
                "--topic",
                live.input(),
                "--application-id",
                live.id(),
                "--partitions",
                "" + partitions,
                "--timeout",
                "2m",
                "--execute",
                "--json");

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.json().get("to").asText())
            .isEqualTo("slots adopt=murmur2:4 partitions=" + partitions);
        int kept = Math.min(before, partitions);
        assertThat(run.json().findValues("flows").stream().flatMap(JsonNode::valueStream))
            .as("keys move only to added partitions, or from removed ones")
            .noneMatch(
                flow ->
                    !flow.get("from").equals(flow.get("to"))
                        && flow.get("from").asInt() < kept
                        && flow.get("to").asInt() < kept);
        assertThat(run.json().at("/total/movedKeys").asLong()).isPositive();
        before = partitions;
      }
      live.load().awaitMore(1_000);

      live.assertExact();
      assertThat(
              live.command("verify", "--application-id", live.id(), "--topic", live.input())
                  .exitCode())
          .isZero();
    }
  }
}
