package io.stayput.acceptance.packages;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TopicRecords;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fat jar of the Spring example, with the client settings that Spring and Kafka default to. */
@Packaged
class SpringIT {
  private static final int CUSTOMERS = 40;

  @TempDir Path state;
  private int rounds;

  @Test
  void aTemplateAListenerAndATopologyGrowAndShrinkUnderLoad() throws Exception {
    TestCluster.createTopic("purchases", 4);
    TestCluster.createTopic("receipts", 1);
    TestCluster.createTopic("purchase-counts", 1);
    run("layout", "--set=slots adopt=murmur2:4", "--execute");

    try (Program shop =
        Program.java(
            List.of(
                "-jar",
                "examples/spring/target/spring-1.jar",
                "--spring.kafka.bootstrap-servers=" + TestCluster.bootstrapServers(),
                "--spring.kafka.streams.state-dir=" + state,
                // Shows every count, and not just the last of each 30 s.
                "--spring.kafka.streams.state-store-cache-max-size=0"))) {
      // The listener starts at the latest offsets, and Spring commits them once it has.
      shop.eventually(
          () ->
              assertThat(
                      TestCluster.admin()
                          .listConsumerGroupOffsets("receipts")
                          .partitionsToOffsetAndMetadata()
                          .get())
                  .hasSize(4));
      buyAndCheck(shop);

      for (int partitions : List.of(6, 5)) {
        CompletableFuture<CommandRun> resize =
            CompletableFuture.supplyAsync(
                () ->
                    run(
                        "resize",
                        "--application-id=shop",
                        "--partitions=" + partitions,
                        "--timeout=2m",
                        "--execute",
                        "--json"));
        while (!resize.isDone()) {
          buy(shop);
          Thread.sleep(200);
        }
        assertThat(resize.get().json().at("/total/movedKeys").asInt()).isPositive();
        assertThat(resize.get().err())
            .as("warnings about the listener")
            .doesNotContain("Group receipts");
        buyAndCheck(shop);
      }
      run("verify", "--application-id=shop");
    }
  }

  /** Every customer makes a purchase, which carries its number. */
  private void buy(Program shop) {
    rounds++;
    IntStream.range(0, CUSTOMERS)
        .forEach(key -> shop.type("customer-" + key + " " + rounds + "\n"));
  }

  private void buyAndCheck(Program shop) {
    buy(shop);
    List<String> inOrder = IntStream.rangeClosed(1, rounds).mapToObj(String::valueOf).toList();
    for (String topic : List.of("purchase-counts", "receipts")) {
      shop.eventually(
          () ->
              assertThat(TopicRecords.readAll(topic).size())
                  .as(topic)
                  .isGreaterThanOrEqualTo(rounds * CUSTOMERS));
      Map<String, List<String>> values =
          TopicRecords.readAll(topic).stream()
              .collect(groupingBy(ConsumerRecord::key, mapping(ConsumerRecord::value, toList())));
      assertThat(values.values()).as(topic).hasSize(CUSTOMERS).allMatch(inOrder::equals);
    }
  }

  private static CommandRun run(String... arguments) {
    List<String> line = new ArrayList<>(List.of(arguments));
    line.addAll(
        List.of("--topic=purchases", "--bootstrap-server=" + TestCluster.bootstrapServers()));
    CommandRun run = CommandRun.stayput(line.toArray(String[]::new));
    assertThat(run.exitCode()).as(run.err()).isZero();
    return run;
  }
}
