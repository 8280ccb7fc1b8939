package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.workload.TopicRecords;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Control topics that Stayput did not make, or that hold what it cannot read. */
class ControlTopicIT {
  private static final Map<String, String> COMPACT = Map.of("cleanup.policy", "compact");

  private final Site site = new Site().plant("murmur2", 3);

  @Test
  void usesOneMadeInAdvance() {
    site.create(site.control, 1, COMPACT);

    InterruptionIT.assertFinishes(site);

    assertThat(TopicRecords.readAll(site.control))
        .allMatch(record -> record.value().lines().anyMatch("version=1"::equals))
        .extracting(ConsumerRecord::key)
        .contains("journal", "heartbeat", "layout/" + site.input, "cut/" + site.input + "/1");
    Site.fails(
        site.run("resize", "--topic", site.control, "--partitions", "2", "--execute"),
        "is the control topic");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {"2 compact", "1 delete", "1 compact,delete"})
  void refusesOneThatCouldLoseOrReorderRecords(int partitions, String policy) {
    site.create(site.control, partitions, Map.of("cleanup.policy", policy));
    site.assertRefused(site.resizeLine(5), "must have one partition and cleanup.policy=compact");
  }

  @ParameterizedTest
  @CsvSource({
    "version=2, format version 2 is unknown",
    "some text, not a Stayput record",
    "'json={\nversion=1', is damaged"
  })
  void refusesRecordsThatItCannotRead(String value, String problem) {
    site.create(site.control, 1, COMPACT);
    site.put(site.control, 0, "journal", value);

    site.assertRefused(site.resizeLine(5), problem);
    Site.fails(site.run("status"), problem);
    Site.fails(site.verify(), problem);
  }
}
