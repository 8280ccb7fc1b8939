package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.workload.TestApp;
import io.stayput.acceptance.workload.TopicRecords;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which topics a resize takes along, and how it reads each store. */
class ScopeIT {
  private final Site site = new Site();
  @TempDir Path directory;

  @Test
  void leavesAnAppWithASimilarNameAlone() {
    String twin = site.app + "-v2";
    List<String> twinTopics =
        List.of(twin + ".in", twin + "-seen-changelog", twin + "-again-repartition");
    site.plant("murmur2", 3);
    twinTopics.forEach(topic -> site.fill(topic, "murmur2", 3, Map.of()));
    site.commit(twin, twinTopics.get(0), twinTopics.get(2));
    var before = TopicRecords.endOffsets(twinTopics);

    assertThat(site.resize(5).err()).contains("left alone: " + twin);

    assertThat(TopicRecords.endOffsets(twinTopics)).isEqualTo(before);
    Site.assertHolds(site.changelog, "murmur2", 5, "a");
    assertThat(Site.succeeds(site.verify()).out()).doesNotContain(twin);
  }

  @Test
  void knowsASimilarAppWithoutAGroupByItsGeneratedNames() {
    String generated = "-KSTREAM-AGGREGATE-STATE-STORE-0000000001-changelog";
    List<String> twinTopics =
        List.of(site.app + "-v2" + generated, site.app + "-v2-seen-changelog");
    site.plant("murmur2", 3).plantStore(site.app + generated, "murmur2", 3);
    twinTopics.forEach(topic -> site.plantStore(topic, "murmur2", 3));
    var before = TopicRecords.endOffsets(twinTopics);

    site.resize(5);

    assertThat(TopicRecords.endOffsets(twinTopics)).isEqualTo(before);
    Site.assertHolds(site.app + generated, "murmur2", 5, "a");
  }

  @Test
  void asksAboutAStoreThatMayBeARetiredVersionsOwn() {
    String twin = site.app + "-v2";
    List<String> twinTopics = List.of(twin + "-seen-changelog", twin + "-again-repartition");
    site.plant("murmur2", 3);
    site.plantStore(twinTopics.get(0), "murmur2", 3);
    site.create(twinTopics.get(1), 3, Map.of());
    var before = TopicRecords.endOffsets(twinTopics);

    site.assertRefused(site.resizeLine(5), twinTopics.get(0), "--keep-topic '" + twin + "-*'");
    site.resize(5, "--keep-topic", twin + "-*");

    assertThat(TopicRecords.endOffsets(twinTopics)).isEqualTo(before);
    Site.assertHolds(site.changelog, "murmur2", 5, "a");
  }

  @Test
  void asksAboutAStoreThatTheAppHasNotWrittenForDays() {
    String dormant = site.changelog("blue-seen");
    site.plant("murmur2", 3).plantStore(site.changelog("hourly-seen"), "murmur2", 3);
    long now = System.currentTimeMillis();
    site.commitWith(Site.streamsCommit(now), site.app, site.input);
    site.create(site.changelog("never-written"), 3, Map.of("cleanup.policy", "compact"));
    site.create(dormant, 3, Map.of("cleanup.policy", "compact"));
    long lastWeek = now - Duration.ofDays(7).toMillis();
    site.send(List.of(new ProducerRecord<>(dormant, null, lastWeek, "key", "a")));

    Site.fails(site.tryResize(5), dormant + " may belong to a retired app");
    site.resize(5, "--keep-topic", dormant);

    assertThat(site.partitions(dormant)).isEqualTo(3);
    Site.assertHolds(site.changelog("hourly-seen"), "murmur2", 5, "a");
  }

  @Test
  void aTopologyThatOmitsAStoreIsRefusedUnlessThatIsKept() throws IOException {
    String added = site.changelog("added");
    site.plant("murmur2", 3).plantStore(added, "murmur2", 3);
    try (TestApp before = Apps.simple(site)) {
      String stale = Apps.describe(before, directory);

      site.assertRefused(site.resizeLine(5, "--topology", stale), "omits " + added, "--keep-topic");
      Site.fails(
          site.tryResize(5, "--topology", stale, "--keep-topic", site.app + "-*"),
          "covers " + site.changelog);
      site.resize(5, "--topology", stale, "--keep-topic", added);
    }

    Site.assertHolds(added, "murmur2", 3, "a");
    Site.assertHolds(site.changelog, "murmur2", 5, "a");
  }

  @Test
  void resizesSeveralTopicsAndAppsTogether() {
    String second = site.app + ".second";
    String otherApp = site.app + "x";
    site.plant("murmur2", 3).fill(second, "murmur2", 3, Map.of());
    site.commit(site.app, second);
    site.plantStore(otherApp + "-totals-changelog", "murmur2", 3);
    site.commit(otherApp, second);

    site.resize(4, "--topic", second, "--application-id", otherApp);

    Site.assertHolds(site.changelog, "murmur2", 4, "a");
    Site.assertHolds(otherApp + "-totals-changelog", "murmur2", 4, "a");
    assertThat(site.offsets(site.app))
        .containsKeys(new TopicPartition(site.input, 3), new TopicPartition(second, 3));
    assertThat(site.offsets(otherApp).keySet())
        .hasSize(4)
        .allMatch(at -> at.topic().equals(second));
    assertThat(List.of(site.input, second)).allMatch(topic -> site.partitions(topic) == 4);
  }

  @Test
  void subTopologiesKeepTheirOwnCounts() throws IOException {
    String apart = site.app + ".apart";
    site.fill(site.input, "murmur2", 2, Map.of());
    site.fill(apart, "murmur2", 2, Map.of());
    try (TestApp app =
        Apps.of(
            site.app,
            List.of(site.input, apart),
            builder -> {
              KStream<String, String> stream = builder.stream(site.input);
              Apps.store(stream, "seen");
              Apps.store(stream.repartition(Repartitioned.as("follows")), "followed");
              Apps.store(
                  stream.repartition(
                      Repartitioned.<String, String>as("one").withNumberOfPartitions(1)),
                  "single");
              Apps.store(
                  stream.repartition(
                      Repartitioned.<String, String>as("two").withNumberOfPartitions(2)),
                  "fixed");
              Apps.store(builder.stream(apart), "apart");
            })) {
      Apps.catchUp(app);
      String kept = site.app + "-two-repartition";
      Site.fails(site.tryResize(3), "also reads " + apart, "--topology");
      Site.fails(
          site.tryResize(3, "--topic", apart, "--keep-topic", kept),
          "behind a kept topic",
          "--topology");

      site.resize(
          3, "--topology", site.app + "=" + Apps.describe(app, directory), "--keep-topic", kept);
      site.write(site.input, "murmur2", 3, "b");
      site.write(apart, "murmur2", 2, "b");
      Apps.catchUp(app);
    }
    Map.of("seen", 3, "followed", 3, "single", 1, "fixed", 2, "apart", 2)
        .forEach((store, count) -> Site.assertHolds(site.changelog(store), "murmur2", count, "ab"));
    Site.succeeds(site.verify());
  }

  @Test
  void repartitionTopicsCanHaveALayoutOfTheirOwn() {
    site.fill(site.input, "jump", 2, Map.of());
    try (TestApp app =
        Apps.of(
            site.app,
            List.of(site.input),
            builder -> {
              KStream<String, String> stream = builder.stream(site.input);
              Apps.store(stream, "seen");
              Apps.store(stream.repartition(Repartitioned.as("again")), "regrouped");
            })) {
      Apps.catchUp(app);
      Site.fails(
          site.tryResize(3, "--layout", "jump"), site.changelog("regrouped"), "--internal-layout");

      site.resize(3, "--layout", "jump", "--internal-layout", "murmur2");
      // The second resize finds both layouts recorded.
      site.resize(4);
      site.write(site.input, "jump", 4, "b");
      Apps.catchUp(app);
    }
    Site.assertHolds(site.changelog, "jump", 4, "ab");
    Site.assertHolds(site.changelog("regrouped"), "murmur2", 4, "ab");
    Site.succeeds(site.verify());
  }

  @Test
  void asksForTheKindWhereReadingsDisagree() {
    // On one partition, every reading of a window key fits.
    String windowStart = "\0".repeat(12);
    site.fill(site.input, "murmur2", 1, Map.of());
    site.commit(site.app, site.input);
    plantKeys(1, key -> key + windowStart);
    site.assertRefused(
        site.resizeLine(3),
        "fit in more than one way",
        "--store " + site.changelog + "=KIND",
        "window");

    site.resize(3, "--store", "seen=window");

    assertKeys(3, key -> key + windowStart);
  }

  @Test
  void aKeyExtractorReadsAStoreWithKeysOfItsOwn() {
    site.fill(site.input, "murmur2", 3, Map.of());
    site.commit(site.app, site.input);
    plantKeys(3, key -> "index/" + key);
    site.assertRefused(site.resizeLine(5), "keys of its own", "=CLASS");

    site.resize(5, "--store", "seen=" + AfterSlash.class.getName());

    assertKeys(5, key -> "index/" + key);
    Site.succeeds(site.verify());
  }

  private void plantKeys(int partitions, Function<String, String> storeKey) {
    site.create(site.changelog, partitions, Map.of("cleanup.policy", "compact"));
    site.send(
        Site.keys().stream()
            .map(
                key ->
                    new ProducerRecord<>(
                        site.changelog,
                        Site.owner(key, "murmur2", partitions),
                        storeKey.apply(key),
                        "a"))
            .toList());
  }

  private void assertKeys(int partitions, Function<String, String> storeKey) {
    assertThat(Site.live(site.changelog).keySet())
        .hasSameElementsAs(
            Site.keys().stream()
                .map(key -> Site.owner(key, "murmur2", partitions) + " " + storeKey.apply(key))
                .toList());
  }

  /** A user's key extractor. */
  public static final class AfterSlash implements Function<byte[], byte[]> {
    @Override
    public byte[] apply(byte[] key) {
      return Arrays.copyOfRange(key, "index/".length(), key.length);
    }
  }
}
