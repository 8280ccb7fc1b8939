package io.stayput.benchmarks.resize;

import io.stayput.app.broker.EmbeddedBroker;
import io.stayput.app.measure.Deployment;
import io.stayput.app.measure.Sandbox;
import io.stayput.app.measure.Traffic;
import io.stayput.placement.Layout;
import io.stayput.resize.Progress;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.streams.StreamsConfig;

/** An embedded broker, and what the resize benchmarks have in common on it. */
final class Bench implements AutoCloseable {
  static final int FROM = 12;
  static final int TO = 16;
  static final int EVENTS_PER_KEY = 10;

  /** An existing topic, which Kafka's own partitioner filled. */
  static final Layout ADOPTED = Layout.parse("slots").adopting(Deployment.KAFKA_DEFAULT, FROM);

  /** With {@code -Dsteps=true}, prints each of the engine's steps with its time. */
  static final Progress STEPS =
      Boolean.getBoolean("steps")
          ? (step, total) ->
              System.err.printf("%tT.%<tL %s (%,d)%n", System.currentTimeMillis(), step, total)
          : Progress.NONE;

  /** A prime above any number of keys, so that its multiples visit each key once, out of order. */
  private static final long STRIDE = 2_654_435_761L;

  private final EmbeddedBroker broker = EmbeddedBroker.start();
  private final Sandbox sandbox =
      new Sandbox(Map.of("bootstrap.servers", broker.bootstrapServers()));
  private int trials;

  /** A new input, for an app with a thread for each core and otherwise Kafka's defaults. */
  Deployment deploy(Layout layout, boolean live) {
    int cores = Runtime.getRuntime().availableProcessors();
    Map<String, Object> threads = Map.of(StreamsConfig.NUM_STREAM_THREADS_CONFIG, cores);
    Deployment deployment = new Deployment(sandbox, ++trials, layout, FROM, live, threads);
    deployment.createInput();
    return deployment;
  }

  PlantedApp plant(Shape shape, int records) {
    return new PlantedApp(sandbox, shape, records);
  }

  /** Rounds of one event for each key. */
  static Traffic traffic(int keys) {
    return new Traffic(
        keys,
        index -> new Traffic.Event("key-" + index * STRIDE % keys, 1),
        Traffic.groupsByHash(keys));
  }

  /** The number of keys that the command line gives, or else the benchmark's own. */
  static int keys(String[] args, int usual) {
    return args.length == 0 ? usual : Integer.parseInt(args[0]);
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  static double seconds(Duration duration) {
    return duration.toNanos() / 1e9;
  }

  static void print(String name, String format, Object... figures) {
    System.out.printf("%-34s %s%n", name, String.format(Locale.ROOT, format, figures));
  }

  /** No time counts unless the result is right. */
  static void requireExact(long wrongValues) {
    if (wrongValues > 0) {
      throw new IllegalStateException(wrongValues + " stored values are wrong.");
    }
  }

  @Override
  public void close() {
    try (broker) {
      sandbox.close();
    }
  }
}
