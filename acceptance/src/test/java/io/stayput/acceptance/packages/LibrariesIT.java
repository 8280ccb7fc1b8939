package io.stayput.acceptance.packages;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.TestCluster;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Packaged
class LibrariesIT {
  @Test
  void onlyTheTwoLibrariesArePublished() {
    assertThat(Program.file("repository/io/stayput").toFile().list())
        .containsExactlyInAnyOrder("stayput-partitioner", "stayput-streams");
  }

  @ParameterizedTest
  @CsvSource({
    "partitioner, io/stayput/StayputPartitioner",
    "streams, io/stayput/streams/StayputClientSupplier"
  })
  void aLibraryIsComplete(String name, String mainClass) throws IOException {
    String stem = "repository/io/stayput/stayput-%1$s/0.1.0/stayput-%1$s-0.1.0".formatted(name);

    assertThat(entries(Program.file(stem + "-sources.jar"))).contains(mainClass + ".java");
    assertThat(entries(Program.file(stem + "-javadoc.jar"))).contains(mainClass + ".html");
    assertThat(entries(Program.file(stem + ".jar")))
        .contains("META-INF/native-image/io.stayput/stayput-" + name + "/reflect-config.json");
    assertThat(ModuleFinder.of(Program.file(stem + ".jar")).find("io.stayput." + name)).isPresent();
    assertThat(Files.readString(Program.file(stem + ".pom")))
        .contains("<name>", "<description>")
        .doesNotContain("<parent>", "<build>", "<profiles>", "<scope>test", "${", "hash4j");
  }

  @Test
  void aSeparateProjectSendsThroughThePlugin() throws Exception {
    // Past the adopted count, so that Kafka's own placement would differ.
    TestCluster.createTopic("orders", 16);
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-cp",
                "examples/producer/target/producer-1.jar:examples/producer/target/dependency/*",
                "example.producer.Send",
                TestCluster.bootstrapServers(),
                "orders"));
    IntStream.range(0, 50).forEach(key -> arguments.add("customer-" + key));

    assertThat(Program.java(arguments).result()).hasLineCount(50);

    Placed.assertBy("slots adopt=murmur2:12", "orders", 50);
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }
}
