package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.workload.TopicRecords;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class RerouteIT {
  private final Site site = new Site();

  @Test
  void largeRecordsGoInSeveralTransactionsAndInOrder() {
    site.plant("jump", 2);
    Site.succeeds(site.run("layout", "--topic", site.input, "--set", "jump", "--execute"));
    int owner = Site.owner("big", "jump", 2);
    List<String> values = IntStream.range(0, 40).mapToObj(n -> n + " ".repeat(500_000)).toList();
    site.send(
        values.stream()
            .map(value -> new ProducerRecord<>(site.input, 1 - owner, "big", value))
            .toList());

    Site.succeeds(
        site.run("reroute", "--topic", site.input, "--application-id", site.app, "--execute"));

    assertThat(TopicRecords.readAll(site.input))
        .filteredOn(record -> record.partition() == owner && record.key().equals("big"))
        .map(record -> record.value().strip())
        .isEqualTo(values.stream().map(String::strip).toList());
    assertThat(TopicRecords.readAll(site.control))
        .filteredOn(record -> record.key().startsWith("reroute/"))
        .hasSize(2);
  }
}
