package io.stayput.acceptance.versions;

import io.stayput.StayputPartitioner;
import io.stayput.app.broker.EmbeddedBroker;
import io.stayput.resize.cluster.Calls;
import io.stayput.streams.StayputClientSupplier;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Loads the tests and Stayput's libraries anew, on other Kafka jars. The broker and the engine stay
 * those of the build, which works because their APIs name no type of Kafka's.
 */
final class OldKafkaLoader {
  private static final List<String> OWN =
      List.of("org.apache.kafka.", "org.rocksdb.", "io.stayput.");

  private static final List<String> SHARED_ANYWAY =
      List.of(
          "io.stayput.placement.",
          "io.stayput.resize.",
          EmbeddedBroker.class.getName(),
          // The fixtures test values against these types, of which an old app has none.
          "org.apache.kafka.streams.state.ValueTimestampHeaders",
          "org.apache.kafka.streams.state.AggregationWithHeaders");

  private OldKafkaLoader() {}

  static ClassLoader on(Path jars) throws IOException {
    List<URL> path = new ArrayList<>();
    try (Stream<Path> files = Files.list(jars)) {
      for (Path jar : files.toList()) {
        path.add(jar.toUri().toURL());
      }
    }
    Stream.of(
            OldKafkaLoader.class,
            StayputPartitioner.class,
            StayputClientSupplier.class,
            Calls.class,
            EmbeddedBroker.class)
        .forEach(type -> path.add(type.getProtectionDomain().getCodeSource().getLocation()));
    return new URLClassLoader(path.toArray(URL[]::new), new SharedClasses());
  }

  private static boolean isShared(String name) {
    // The fixtures wait for their own Kafka's futures with Calls.
    return !name.equals(Calls.class.getName())
        && (OWN.stream().noneMatch(name::startsWith)
            || SHARED_ANYWAY.stream().anyMatch(name::startsWith));
  }

  private static final class SharedClasses extends ClassLoader {
    SharedClasses() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (!isShared(name)) {
        throw new ClassNotFoundException(name);
      }
      return OldKafkaLoader.class.getClassLoader().loadClass(name);
    }
  }
}
