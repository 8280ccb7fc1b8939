package io.stayput.acceptance.packages;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.TestCluster;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

@Packaged
class ConnectIT {
  private static final String WORKER =
      """
      bootstrap.servers=%s
      listeners=%s
      group.id=connect
      plugin.path=examples/connect/target/connect-1.jar
      plugin.discovery=service_load
      key.converter=org.apache.kafka.connect.json.JsonConverter
      value.converter=org.apache.kafka.connect.json.JsonConverter
      offset.flush.interval.ms=500
      config.storage.topic=connect-config
      config.storage.replication.factor=1
      offset.storage.topic=connect-offsets
      offset.storage.replication.factor=1
      status.storage.topic=connect-status
      status.storage.replication.factor=1
      """;

  @Test
  void aSourceFollowsItsLayoutAndTheWorkerKeepsKafkas() throws Exception {
    TestCluster.createTopic("customers", 8);
    String url;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      url = "http://127.0.0.1:" + free.getLocalPort();
    }
    Path config = Program.file("worker.properties");
    Files.writeString(config, WORKER.formatted(TestCluster.bootstrapServers(), url));
    HttpRequest create =
        HttpRequest.newBuilder(URI.create(url + "/connectors/customers/config"))
            .header("Content-Type", "application/json")
            .PUT(BodyPublishers.ofFile(Program.file("examples/connect/connector.json")))
            .build();
    HttpClient client = HttpClient.newHttpClient();

    try (Program worker =
        Program.java(
            List.of(
                "-cp",
                "examples/connect/target/dependency/*",
                "org.apache.kafka.connect.cli.ConnectDistributed",
                config.toString()))) {
      worker.eventually(
          () -> {
            HttpResponse<String> answer = client.send(create, BodyHandlers.ofString());
            assertThat(answer.statusCode()).as(answer.body()).isIn(200, 201);
          });

      worker.eventually(() -> Placed.assertBy("slots", "customers", 100));
      worker.eventually(() -> Placed.assertBy("murmur2", "connect-offsets", 100));
      worker.eventually(() -> Placed.assertBy("murmur2", "connect-status", 2));
    }
  }
}
