package io.stayput.app.measure;

import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;

/**
 * What the measured app computes, in RocksDB: a count for each key and, behind a repartition, one
 * for each group of keys. It knows nothing of Stayput.
 */
final class CountingTopology {
  static final String KEY_STORE = "key-counts";
  static final String GROUP_STORE = "group-counts";

  private static final String BY_GROUP = "by-group";

  private CountingTopology() {}

  static Topology build(String input, UnaryOperator<String> groupOf, Runnable onEvent) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, Long> events =
        builder.stream(input, Consumed.with(Serdes.String(), Serdes.Long()))
            .peek((key, count) -> onEvent.run());
    events.groupByKey().reduce(Long::sum, Materialized.as(KEY_STORE));
    events
        .groupBy(
            (key, count) -> groupOf.apply(key),
            Grouped.with(BY_GROUP, Serdes.String(), Serdes.Long()))
        .reduce(Long::sum, Materialized.as(GROUP_STORE));
    return builder.build();
  }

  static String repartitionTopic(String applicationId) {
    return applicationId + "-" + BY_GROUP + "-repartition";
  }
}
