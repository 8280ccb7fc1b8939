package io.stayput.acceptance;

import static io.stayput.acceptance.CommandRun.stayput;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.stayput.acceptance.workload.LoadedApp;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every kind of layout carries a real app's state through a resize. */
@Tag("slow")
class LayoutChangesIT {
  @Test
  void aLoadedAppGoesThroughEveryKindOfLayout() {
    try (LoadedApp live = new LoadedApp(4, Map.of())) {
      live.addProducer(Map.of());
      live.start(1);

      resize(live, 4, "slots");
      JsonNode heavier = resize(live, 4, "slots weights=1:2.5");
      assertThat(heavier.get("to").asText())
          .isEqualTo("slots weights=1:2.5 history=4 partitions=4");
      assertThat(moves(heavier)).isNotEmpty().allMatch(flow -> flow.get("to").asInt() == 1);
      assertThat(moves(resize(live, 4, "slots weights=1:2.5,2:0")))
          .isNotEmpty()
          .allMatch(flow -> flow.get("from").asInt() == 2);
      assertThat(moves(resize(live, 5, "slots weights=1:2.5,2:0")))
          .isNotEmpty()
          .allMatch(flow -> flow.get("to").asInt() == 4);
      resize(live, 5, "slots map=0-9999:2 pin=p0-1:4,p0-2:4");
      resize(live, 5, "rendezvous weights=0:0,3:2");
      resize(live, 6, "maglev");
      resize(live, 3, "ketama servers=a:11211,b:11211,c:11211");
      assertThat(command(live, 4, "ketama servers=a:11211,b:11211,c:11211").err())
          .contains("--to-layout", "servers=");
      resize(live, 3, "redis map=0-99:2,100-9999:0,10000-16383:1");
      resize(live, 6, "ring weights=4:0");
      live.load().awaitMore(500);

      live.assertExact();
      live.app().stop();
      assertThat(command(live, 6, "slots").exitCode()).isZero();
      CommandRun stopped = command(live, 6, "slots weights=2:0");
      assertThat(stopped.out()).as(stopped.err()).contains("slots weights=2:0 history=6");
      assertThat(moves(stopped.json()))
          .isNotEmpty()
          .allMatch(flow -> flow.get("from").asInt() == 2);
      assertThat(command(live, 6, "slots weights=2:0").exitCode()).as("run again").isZero();
      assertThat(
              live.command("verify", "--application-id", live.id(), "--topic", live.input())
                  .exitCode())
          .isZero();
    }
  }

  /** {@code measure} resizes a stopped app, whose producers have the layout in their config. */
  @Test
  void aStoppedAppGrowsUnderEveryKindOfLayout() {
    CommandRun run =
        stayput(
            "measure",
            "--keys=500",
            "--layout=rendezvous weights=1:0,4:2",
            "--layout=maglev",
            "--layout=ketama servers=a,b,c,d,e",
            "--layout=redis",
            "--layout=slots weights=0:0 map=0-999:1 pin=key-1:2",
            "--layout=slots adopt=murmur2:4 pin=key-1:2,key-2:2",
            "--json");

    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.json().findValues("movedKeys")).hasSize(6).allMatch(keys -> keys.asInt() > 0);
  }

  private static JsonNode resize(LoadedApp live, int partitions, String layout) {
    live.load().awaitMore(500);
    CommandRun run = command(live, partitions, layout);
    assertThat(run.exitCode()).as("%s: %s", layout, run.err()).isZero();
    return run.json();
  }

  private static CommandRun command(LoadedApp live, int partitions, String layout) {
    return live.command(
        "resize",
        "--topic=" + live.input(),
        "--application-id=" + live.id(),
        "--partitions=" + partitions,
        "--to-layout=" + layout,
        "--timeout=2m",
        "--execute",
        "--json");
  }

  private static List<JsonNode> moves(JsonNode result) {
    return result.findValues("flows").stream()
        .flatMap(JsonNode::valueStream)
        .filter(flow -> !flow.get("from").equals(flow.get("to")))
        .toList();
  }
}
