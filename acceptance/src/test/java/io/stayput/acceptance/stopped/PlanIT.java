package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.resize.Progress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a plan finds and says, and what it refuses before anything changes. */
class PlanIT {
  private static final Map<String, String> COMPACT = Map.of("cleanup.policy", "compact");

  private final Site site = new Site();

  @Test
  void countsWhatWouldMoveAndChangesNothing() {
    site.plant("jump", 3);
    site.commitWith("", site.app + ".mailer", site.input);
    List<String> moving =
        Site.keys().stream().filter(key -> Site.owner(key, "jump", 5) >= 3).toList();
    List<Object> before = site.footprint();

    JsonNode plan = site.plan(5, "--layout", "jump", "--json").json();
    CommandRun text = site.plan(5, "--layout", "jump");

    assertThat(plan.at("/total/keys").asInt()).isEqualTo(Site.KEYS);
    assertThat(plan.at("/total/movedKeys").asInt()).isEqualTo(moving.size());
    assertThat(plan.at("/total/movedBytes").asInt())
        .isEqualTo(moving.stream().mapToInt(key -> key.length() + 1).sum());
    assertThat(plan.at("/stores/0/kind").asText()).isEqualTo("key-value");
    assertThat(plan.get("topics").findValuesAsText("topic"))
        .containsExactly(site.input, site.changelog);
    assertThat(text.out())
        .contains(
            "stayput.layout." + site.input + "=jump",
            "(Terraform, Strimzi), set their partitions to 5",
            "Group " + site.app + ".mailer",
            "a replay from the start",
            "Nothing has changed");
    assertThat(site.footprint()).isEqualTo(before);
    assertThat(site.run("status").out()).contains("No resize is recorded");
  }

  @Test
  void saysThatAnAdoptedLayoutLooksLikeKafkasUnlessItIsGiven() {
    site.plant("murmur2", 3);

    assertThat(site.plan(5).out()).contains("If the writers have a layout with adopt=");
    assertThat(site.plan(5, "--layout", "slots adopt=murmur2:3").out())
        .contains("Nothing has changed")
        .doesNotContain("If the writers have a layout");
  }

  @Test
  void refusesARunningApp() {
    site.fill(site.input, "murmur2", 2, Map.of());
    try (TestApp app = Apps.simple(site)) {
      app.start(1);
      app.awaitCaughtUp();
      site.assertRefused(site.resizeLine(3), site.app + " is running", "Stop the writers");
    }
  }

  @Test
  void refusesALaggingApp() {
    site.plant("murmur2", 3).put(site.input, Site.owner("late", "murmur2", 3), "late", "b");
    site.assertRefused(site.resizeLine(5), "has not processed all of " + site.input, "caught up");
  }

  @Test
  void refusesInputWrittenWhileItPlans() {
    site.plant("murmur2", 3);
    Progress writer =
        Site.at("Reading the changelogs", () -> site.write(site.input, "murmur2", 3, "b"));

    assertThatThrownBy(() -> site.resize(site.request(5), writer))
        .hasMessageContaining("still being written");
    assertThat(site.partitions(site.changelog)).isEqualTo(3);
  }

  @Test
  void refusesAnAppStartedWhileItPlans() {
    site.fill(site.input, "murmur2", 2, Map.of());
    try (TestApp app = Apps.simple(site)) {
      Apps.catchUp(app);
      Progress starter =
          Site.at(
              "Reading the changelogs",
              () -> {
                app.start(1);
                app.awaitCaughtUp();
              });

      assertThatThrownBy(() -> site.resize(site.request(3), starter))
          .hasMessageContaining("is running");
      assertThat(site.partitions(site.changelog)).isEqualTo(2);
    }
  }

  @Test
  void refusesInputThatDisagreesWithTheLayout() {
    site.plant("jump", 3);
    site.assertRefused(
        site.resizeLine(5), "disagree with the layout 'murmur2", "give it with --layout");
  }

  @Test
  void refusesAStoreWithOneMisplacedKey() {
    site.plant("murmur2", 3)
        .put(site.changelog, (Site.owner("stray", "murmur2", 3) + 1) % 3, "stray", "a");
    site.assertRefused(site.resizeLine(5), site.changelog + " does not fit", "'stray'", "--store");
  }

  @Test
  void refusesACoPartitionedTopicLeftOut() {
    String other = site.app + ".other";
    site.plant("murmur2", 3).fill(other, "murmur2", 3, Map.of());
    site.commit(site.app, other);
    site.assertRefused(site.resizeLine(5), "also reads " + other, "add --topic");
  }

  @Test
  void refusesAnotherStatefulAppLeftOut() {
    String other = site.app + "x";
    site.plant("murmur2", 3).plantStore(other + "-totals-changelog", "murmur2", 3);
    site.commit(other, site.input);
    site.assertRefused(site.resizeLine(5), "Add --application-id " + other);
  }

  @Test
  void refusesATableThatMayHaveNoChangelog() {
    site.fill(site.input, "murmur2", 3, COMPACT);
    site.commit(site.app, site.input);

    site.assertRefused(site.resizeLine(5), "no changelog of " + site.app, "add --move-records");
    site.assertRefused(
        site.line("resize", "--topic", site.input, "--partitions", "5"),
        "Add --application-id " + site.app);
    assertThat(site.plan(5, "--move-records").out())
        .contains("Other readers of " + site.input, "deleted in its old one");
  }

  @Test
  void refusesAStoreWithoutAChangelog(@TempDir Path directory) throws IOException {
    site.plant("murmur2", 3);
    try (TestApp app =
        Apps.of(
            site.app,
            List.of(site.input),
            builder ->
                builder.<String, String>stream(site.input)
                    .groupByKey()
                    .count(
                        Materialized.<String, Long>as(Stores.inMemoryKeyValueStore("unlogged"))
                            .withLoggingDisabled()))) {
      site.assertRefused(
          site.resizeLine(5, "--topology", Apps.describe(app, directory)),
          "Store unlogged",
          "Turn its logging on");
    }
  }

  @Test
  void refusesMistakenArguments() {
    site.plant("murmur2", 3);
    String unread = site.app + ".unread";
    site.create(unread, 3, Map.of());
    List<Object> before = site.footprint();

    Site.fails(site.tryResize(3), "nothing to do");
    Site.fails(site.tryResize(5, "--topic", site.app + ".absent"), ".absent does not exist");
    Site.fails(site.tryResize(5, "--application-id", site.app + "x"), "There is no app");
    Site.fails(site.tryResize(5, "--store", "sen=window"), "--store names sen");
    Site.fails(site.tryResize(5, "--store", "seen=windw"), "'windw' is neither a store kind");
    Site.fails(
        site.run("resize", "--topic", site.changelog, "--partitions", "5", "--execute"),
        "is an internal topic of");
    Site.fails(site.tryResize(5, "--keep-topic", "x"), "--keep-topic names x");
    Site.fails(site.tryResize(5, "--move-records"), "is for compacted topics");
    Site.fails(
        site.run("resize", "--topic", unread, "--application-id", site.app, "--partitions", "5"),
        "has read nothing from");
    for (CommandRun usage :
        List.of(
            site.tryResize(0),
            site.tryResize(5, "--layout", "jmp"),
            site.tryResize(5, "--max-bytes-per-second", "0"),
            site.tryResize(5, "--topology", "no-such-file"),
            site.run("verify"))) {
      assertThat(usage.exitCode()).as("%s", usage).isEqualTo(2);
    }
    assertThat(site.footprint()).isEqualTo(before);
  }

  @Test
  void namesAnUnreachableBroker() throws IOException {
    String address;
    try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + closed.getLocalPort();
    }
    Site.fails(
        CommandRun.stayput("status", "--bootstrap-server", address),
        "No broker answered at " + address + " within 10 seconds");
  }
}
