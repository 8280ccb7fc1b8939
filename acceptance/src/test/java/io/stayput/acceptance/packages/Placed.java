package io.stayput.acceptance.packages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.util.List;

/** Checks where a topic's records lie on the broker. */
final class Placed {
  private Placed() {}

  static void assertBy(String layout, String topic, int atLeast) {
    Placement placement =
        Layout.parse(layout).placement(TopicRecords.endOffsets(List.of(topic)).size());
    assertThat(TopicRecords.readAll(topic))
        .as(topic + " under " + layout)
        .hasSizeGreaterThanOrEqualTo(atLeast)
        .allMatch(
            record -> record.partition() == placement.partition(record.key().getBytes(UTF_8)));
  }
}
