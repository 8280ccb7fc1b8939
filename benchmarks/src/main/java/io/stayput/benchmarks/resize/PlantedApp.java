package io.stayput.benchmarks.resize;

import io.stayput.app.measure.Sandbox;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.StoreMove;
import io.stayput.resize.Verification;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.engine.Engine;
import io.stayput.resize.store.StoreKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** What a stopped app with one store leaves in a cluster, written without the app. */
final class PlantedApp implements AutoCloseable {
  private final Sandbox sandbox;
  private final Shape shape;
  private final int records;
  private final Layout layout;
  private final String id = "app" + UUID.randomUUID();
  private final String input = id + ".in";
  private final List<String> topics = new ArrayList<>();

  @SuppressWarnings("FutureReturnValueIgnored") // The resize must find every entry.
  PlantedApp(Sandbox sandbox, Shape shape, int records) {
    this.sandbox = sandbox;
    this.shape = shape;
    this.records = records;
    this.layout = Layout.parse("slots");
    boolean join = shape.kind == StoreKind.SUBSCRIPTION;
    String changelog = id + (join ? "-join-subscription-store" : "-store") + "-changelog";
    create(input, Map.of());
    if (join) {
      create(id + "-join-subscription-registration-topic", Map.of());
      create(id + "-join-subscription-response-topic", Map.of());
    }
    List<String> sources = List.copyOf(topics);
    String lag = shape.kind == StoreKind.VERSIONED ? "86400000" : "0";
    create(changelog, Map.of("cleanup.policy", "compact", "min.compaction.lag.ms", lag));

    Placement placement = layout.placement(shape.from);
    SplittableRandom random = new SplittableRandom(1);
    long start = System.currentTimeMillis() - records;
    Map<String, Object> config = sandbox.clientConfig();
    config.put("linger.ms", 100);
    try (var producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (int number = 0; number < records; number++) {
        producer.send(shape.record(changelog, placement, number, start + number, random));
      }
      // The plan checks the input against the layout too.
      for (int number = 0; number < records / 10; number++) {
        byte[] key = Shape.key(number);
        producer.send(new ProducerRecord<>(input, placement.partition(key), key, key));
      }
    }
    sources.forEach(this::commitEnds);
  }

  private void create(String topic, Map<String, String> config) {
    sandbox.topics().create(topic, shape.from, config);
    topics.add(topic);
  }

  private void commitEnds(String topic) {
    long[] ends = sandbox.topics().endOffsets(topic, shape.from);
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (int partition = 0; partition < shape.from; partition++) {
      offsets.put(new TopicPartition(topic, partition), new OffsetAndMetadata(ends[partition]));
    }
    Calls.retrying(() -> Calls.get(sandbox.admin().alterConsumerGroupOffsets(id, offsets).all()));
  }

  void plan() {
    try (Engine engine = connect(Progress.NONE)) {
      requireWhole(engine.plan(request()).stores().get(0));
    }
  }

  StoreMove resize(Progress progress) {
    try (Engine engine = connect(progress)) {
      return requireWhole(engine.resize(request()).stores().get(0));
    }
  }

  void verify() {
    try (Engine engine = connect(Progress.NONE)) {
      Verification result = engine.verify(List.of(id), List.of(), null, Hints.NONE);
      if (!result.passed()) {
        throw new IllegalStateException(result.toString());
      }
    }
  }

  private StoreMove requireWhole(StoreMove move) {
    long entries = shape.kind == StoreKind.VERSIONED ? records / Shape.RECORDS_PER_KEY : records;
    if (!move.kind().equals(shape.kind.text()) || move.movement().keys() != entries) {
      throw new IllegalStateException(
          shape + " was read as " + move.kind() + ": " + move.movement());
    }
    return move;
  }

  private Engine connect(Progress progress) {
    return Engine.connect(sandbox.clientConfig(), id + ".control", progress);
  }

  private ResizeRequest request() {
    return ResizeRequest.of(List.of(input), shape.to)
        .withApplications(List.of(id))
        .withLayout(layout);
  }

  /** Deletes the topics, so that the broker does not compact them during the next measurement. */
  @Override
  public void close() {
    Calls.get(sandbox.admin().deleteTopics(topics).all());
  }
}
