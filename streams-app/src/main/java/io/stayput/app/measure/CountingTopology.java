package io.stayput.app.measure;

import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;

/**
 * What the measured app computes, in RocksDB: a count for each key and, behind a repartition, one
 * for each group of keys. It knows nothing of Stayput.
 */
public final class CountingTopology {
  public static final String KEY_STORE = "key-counts";
  public static final String GROUP_STORE = "group-counts";

  private static final String BY_GROUP = "by-group";

  private CountingTopology() {}

  /** {@code onGrouped} gets the timestamp of each event that reaches its group's count. */
  static Topology build(
      String input, UnaryOperator<String> groupOf, Runnable onEvent, LongConsumer onGrouped) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, Long> events =
        builder.stream(input, Consumed.with(Serdes.String(), Serdes.Long()))
            .peek((key, count) -> onEvent.run());
    events.groupByKey().reduce(Long::sum, Materialized.as(KEY_STORE));
    events
        .selectKey((key, count) -> groupOf.apply(key))
        .repartition(Repartitioned.with(Serdes.String(), Serdes.Long()).withName(BY_GROUP))
        .processValues(() -> new Observer(onGrouped))
        .groupByKey(Grouped.with(Serdes.String(), Serdes.Long()))
        .reduce(Long::sum, Materialized.as(GROUP_STORE));
    return builder.build();
  }

  static String repartitionTopic(String applicationId) {
    return applicationId + "-" + BY_GROUP + "-repartition";
  }

  private static final class Observer extends ContextualFixedKeyProcessor<String, Long, Long> {
    private final LongConsumer timestamps;

    Observer(LongConsumer timestamps) {
      this.timestamps = timestamps;
    }

    @Override
    public void process(FixedKeyRecord<String, Long> event) {
      context().forward(event);
      timestamps.accept(event.timestamp());
    }
  }
}
