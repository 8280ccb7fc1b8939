package io.stayput.app.measure;

import io.stayput.app.broker.EmbeddedBroker;
import io.stayput.app.keys.KeySample;
import io.stayput.app.measure.Report.Migration;
import io.stayput.app.measure.Report.Unmigrated;
import io.stayput.placement.Layout;
import io.stayput.resize.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.CommonClientConfigs;

/**
 * A growth from one partition count to another, to be tried under each of some layouts.
 *
 * <p>Trials run one after another, so that none disturbs another's times. Interrupting the thread
 * ends a run early, once it has removed what it made.
 *
 * @param layouts none stands for the default comparison
 */
public record Measurement(int from, int to, List<Layout> layouts) {
  /** Each partition costs the app two RocksDB instances, all in this one process. */
  public static final int MAX_PARTITIONS = 500;

  private static final int WARM_UP_KEYS = 5_000;
  private static final Duration MARGIN = Duration.ofMillis(2_500);

  /**
   * Checks the growth before anything starts.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public Measurement {
    if (from < 1 || to <= from || to > MAX_PARTITIONS) {
      throw new IllegalArgumentException(
          String.format(
              "Cannot measure a growth from %s to %s partitions. Give a --from of at least 1, and"
                  + " a larger --to of at most %s.",
              from, to, MAX_PARTITIONS));
    }
    for (Layout layout : layouts) {
      if (layout.partitions().isPresent()) {
        throw new IllegalArgumentException(
            "Layout '" + layout + "' would not use the added partitions. Leave out partitions=.");
      }
      if (layout.key().isPresent()) {
        throw new IllegalArgumentException(
            "Layout '"
                + layout
                + "' cannot place the measured app's keys, which are plain text. Leave out key=.");
      }
      layout.withPartitions(from).withPartitions(to);
    }
    layouts = layouts.isEmpty() ? defaultLayouts(from) : List.copyOf(layouts);
  }

  /** Kafka's own placement, two consistent layouts, and an existing topic that was adopted. */
  private static List<Layout> defaultLayouts(int from) {
    return List.of(
        Deployment.KAFKA_DEFAULT,
        Layout.parse("jump"),
        Layout.parse("ring"),
        Layout.parse("slots").adopting(Deployment.KAFKA_DEFAULT, from));
  }

  /** Gives {@code work} the settings for a broker that runs in this process for the purpose. */
  public static <T> T onEmbeddedBroker(Progress progress, Function<Map<String, Object>, T> work) {
    progress.step("Starting an embedded broker", 0);
    EmbeddedBroker broker = Uninterrupted.get(EmbeddedBroker::start);
    try {
      return work.apply(
          Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, broker.bootstrapServers()));
    } finally {
      Uninterrupted.run(broker::close);
    }
  }

  /** Measures on a cluster, where it touches only topics and groups that it makes and removes. */
  public Report run(Map<String, Object> clientConfig, Workload workload, Progress progress) {
    try (Sandbox sandbox = new Sandbox(clientConfig)) {
      // Otherwise the first layout's times would include loading and compiling the code.
      progress.step("Warming up", 0);
      Layout first = layouts.get(0);
      Workload small = Workload.of(KeySample.synthetic(WARM_UP_KEYS));
      new Trial(small, new Deployment(sandbox, 0, first, to), from, Progress.NONE).withMigration();

      Unmigrated unmigrated = trial(sandbox, 1, first, workload, progress).withoutMigration();
      List<Migration> migrations = new ArrayList<>();
      for (Layout layout : layouts) {
        int number = migrations.size() + 2;
        migrations.add(trial(sandbox, number, layout, workload, progress).withMigration());
      }
      progress.step("Cleaning up", 0);
      return new Report(workload.summary(), from, to, migrations, unmigrated);
    }
  }

  /** As {@link #run}, but the app is never stopped, and receives {@code rate} events a second. */
  public LiveReport runLive(
      Map<String, Object> clientConfig, Workload workload, int rate, Progress progress) {
    try (Sandbox sandbox = new Sandbox(clientConfig)) {
      progress.step("Warming up", 0);
      Traffic small = Workload.of(KeySample.synthetic(WARM_UP_KEYS)).traffic();
      new LiveTrial(live(sandbox, 0, layouts.get(0)), to, small, rate, Duration.ZERO, Progress.NONE)
          .run();

      List<LiveReport.Resize> resizes = new ArrayList<>();
      for (Layout layout : layouts) {
        int number = resizes.size() + 1;
        String label = String.format("[%s/%s] %s: ", number, layouts.size(), layout);
        Deployment before = live(sandbox, number, layout);
        Progress labelled = new Labelled(label, progress);
        resizes.add(new LiveTrial(before, to, workload.traffic(), rate, MARGIN, labelled).run());
      }
      progress.step("Cleaning up", 0);
      return new LiveReport(workload.summary(), from, to, rate, resizes);
    }
  }

  private Deployment live(Sandbox sandbox, int number, Layout layout) {
    return new Deployment(sandbox, number, layout, from, true, Map.of());
  }

  private Trial trial(
      Sandbox sandbox, int number, Layout layout, Workload workload, Progress progress) {
    String label =
        String.format(
            "[%s/%s] %s%s: ",
            number, layouts.size() + 1, layout, number == 1 ? " without migration" : "");
    return new Trial(
        workload, new Deployment(sandbox, number, layout, to), from, new Labelled(label, progress));
  }

  private record Labelled(String label, Progress progress) implements Progress {
    @Override
    public void step(String description, long total) {
      progress.step(label + description, total);
    }

    @Override
    public void advance(long amount) {
      progress.advance(amount);
    }
  }
}
