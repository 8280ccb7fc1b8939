package io.stayput.acceptance.stopped;

import io.stayput.acceptance.workload.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;

/** Real Streams apps whose stores join each key's values, so that lost state shows. */
final class Apps {
  private Apps() {}

  /** Reads the site's input into its store. */
  static TestApp simple(Site site) {
    return of(site.app, List.of(site.input), builder -> store(builder.stream(site.input), "seen"));
  }

  static TestApp of(String id, List<String> inputs, Consumer<StreamsBuilder> steps) {
    return new TestApp(
        id,
        inputs,
        config -> {
          StreamsBuilder builder = new StreamsBuilder();
          steps.accept(builder);
          return builder.build(config);
        });
  }

  static void store(KStream<String, String> stream, String name) {
    stream.groupByKey().reduce(String::concat, Materialized.as(Stores.inMemoryKeyValueStore(name)));
  }

  /** Starts the app, lets it process all that there is, and stops it. */
  static void catchUp(TestApp app) {
    app.start(1);
    app.awaitCaughtUp();
    app.stop();
  }

  /** Saves the app's topology for {@code --topology}. */
  static String describe(TestApp app, Path directory) throws IOException {
    return Files.writeString(directory.resolve(app.id() + ".txt"), app.description()).toString();
  }
}
