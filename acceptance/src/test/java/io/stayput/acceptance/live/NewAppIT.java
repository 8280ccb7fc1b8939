package io.stayput.acceptance.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TestApp;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.acceptance.workload.WhileRunning;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.engine.Engine;
import io.stayput.streams.StreamPartitioners;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.WindowedSerdes;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.junit.jupiter.api.Test;

/**
 * An app that starts on topics with a recorded layout, with joins, stream partitioners and queries.
 */
class NewAppIT {
  private static final Serde<String> TEXT = Serdes.String();
  private static final String COUNTS = "counts";

  private final Input input = Input.of(2).recorded("jump");
  private final String id = TestCluster.uniqueName("joining");
  private final String joined = id + ".joined";
  private final String windows = id + ".windows";

  /** Joins the input with itself by way of a repartition topic, and repartitions its windows. */
  private Topology topology(Properties config) {
    StreamPartitioners layouts = StreamPartitioners.of(config);
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, String> events = builder.stream(input.name());
    KTable<String, Long> counts = events.groupByKey().count(Materialized.as(COUNTS));
    events
        .repartition(Repartitioned.as("again"))
        .leftJoin(counts, (event, count) -> String.valueOf(count != null))
        .to(joined, Produced.streamPartitioner(layouts.byKey(TEXT)));
    Serde<Windowed<String>> windowed = WindowedSerdes.timeWindowedSerdeFrom(String.class, 1_000);
    events
        .groupByKey()
        .windowedBy(TimeWindows.ofSizeAndGrace(Duration.ofSeconds(1), Duration.ofHours(1)))
        .reduce((first, second) -> second, Materialized.as("latest"))
        .toStream()
        .repartition(
            Repartitioned.with(windowed, TEXT)
                .withName("windows")
                .withStreamPartitioner(layouts.byWindowedKey(TEXT)))
        .selectKey((window, value) -> window.key())
        .to(windows);
    return builder.build();
  }

  @Test
  void itsRepartitionTopicsInheritTheLayoutAndAllFollowAResize() {
    TestCluster.createTopic(joined, 3);
    TestCluster.createTopic(windows, 1);
    new Input(joined, input.control()).recorded("ring");
    TopicRecords.write(input.follower(Map.of()), input.events());
    try (TestApp app = new TestApp(id, List.of(input.name()), this::topology)) {
      app.configure(WhileRunning.supplier(input.control())).start(1);
      app.awaitCaughtUp();
      assertThat(new Input(id + "-again-repartition", input.control()).succeeds("layout").out())
          .contains("jump partitions=2");
      assertQueries(app, "jump partitions=2", 1);

      Progress queriesWhileFrozen =
          (step, total) -> {
            if (step.startsWith(Moment.RELEASE.step)) {
              assertThatThrownBy(() -> count(app, "k0", 0))
                  .isInstanceOf(InvalidStateStoreException.class);
              assertThat(app.instances().get(0).state().isRunningOrRebalancing()).isTrue();
            }
          };
      try (Engine engine =
          Engine.connect(TestCluster.clientConfig(), input.control(), queriesWhileFrozen)) {
        engine.resize(ResizeRequest.of(List.of(input.name()), 3).withApplications(List.of(id)));
      }
      TopicRecords.write(input.follower(Map.of()), input.events());
      app.awaitCaughtUp();

      assertQueries(app, "jump partitions=3", 2);
      assertThat(TopicRecords.readAll(windows)).hasSize(200);
      assertThat(TopicRecords.readAll(joined))
          .hasSize(200)
          .allMatch(result -> result.value().equals("true"))
          .allMatch(result -> result.partition() == Input.owner("ring partitions=3", result.key()));
    }
  }

  private void assertQueries(TestApp app, String layout, long count) {
    StreamPartitioner<String, Object> byKey = StreamPartitioners.of(app.settings()).byKey(TEXT);
    for (ProducerRecord<String, String> event : input.events()) {
      int partition =
          app.instances().get(0).queryMetadataForKey(COUNTS, event.key(), byKey).partition();
      assertThat(partition).isEqualTo(Input.owner(layout, event.key()));
      assertThat(count(app, event.key(), partition)).isEqualTo(count);
    }
  }

  private static Long count(TestApp app, String key, int partition) {
    return app.instances()
        .get(0)
        .store(
            StoreQueryParameters.fromNameAndType(
                    COUNTS, QueryableStoreTypes.<String, Long>keyValueStore())
                .withPartition(partition))
        .get(key);
  }
}
