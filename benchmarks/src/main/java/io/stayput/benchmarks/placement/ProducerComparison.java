package io.stayput.benchmarks.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.stayput.StayputInterceptor;
import io.stayput.StayputPartitioner;
import io.stayput.app.broker.EmbeddedBroker;
import io.stayput.app.broker.Topics;
import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.engine.Engine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A real producer's throughput, batches and balance, with Kafka's default and with Stayput. With
 * the argument {@code follower}, with a layout in its settings and one in the cluster.
 */
public final class ProducerComparison {
  private static final String TOPIC = "events";
  private static final String CONTROL_TOPIC = "control";
  private static final int PARTITIONS = 12;
  private static final int RECORDS = 300_000;
  private static final int WARM_UP_ROUNDS = 4;
  private static final int ROUNDS = 31;
  private static final byte[] VALUE = new byte[100];

  private record Setup(String name, Map<String, Object> config) {}

  private record Run(double recordsPerSecond, double batchBytes, double fullestOverMean) {}

  private ProducerComparison() {}

  public static void main(String[] args) {
    try (var broker = EmbeddedBroker.start()) {
      Map<String, Object> kafka = Map.of("bootstrap.servers", broker.bootstrapServers());
      try (var admin = Admin.create(kafka)) {
        new Topics(admin).create(TOPIC, PARTITIONS, Map.of());
      }
      Map<String, Object> stayput = new HashMap<>(kafka);
      stayput.put("partitioner.class", StayputPartitioner.class);
      stayput.put("stayput.layout." + TOPIC, "slots");

      byte[][] keys =
          Stream.generate(() -> UUID.randomUUID().toString().getBytes(UTF_8))
              .limit(1 << 16)
              .toArray(byte[][]::new);
      System.out.printf(
          "%-18s %10s %12s %13s%n", "Medians", "records/s", "batch bytes", "fullest/mean");
      Setup slots = new Setup("slots", stayput);
      if (Arrays.asList(args).contains("follower")) {
        compare("keyed", keys, slots, new Setup("cluster", follower(kafka)));
      } else {
        compare("keyed", keys, new Setup("Kafka", kafka), slots);
        compare("null keys", new byte[1][], new Setup("Kafka", kafka), slots);
      }
    }
  }

  private static Map<String, Object> follower(Map<String, Object> kafka) {
    try (Engine engine = Engine.connect(kafka, CONTROL_TOPIC, Progress.NONE)) {
      engine.recordLayout(TOPIC, Layout.parse("slots"), List.of(), Hints.NONE, true);
    }
    Map<String, Object> config = new HashMap<>(kafka);
    config.put("partitioner.class", StayputPartitioner.class);
    config.put("interceptor.classes", StayputInterceptor.class.getName());
    config.put("stayput.layout", "cluster");
    config.put("stayput.control.topic", CONTROL_TOPIC);
    return config;
  }

  private static void compare(String name, byte[][] keys, Setup peer, Setup candidate) {
    List<Run> theirs = new ArrayList<>();
    List<Run> ours = new ArrayList<>();
    for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      // Each goes first in turn, so that drift in the broker favours neither.
      if (round % 2 == 0) {
        theirs.add(run(peer.config(), keys));
        ours.add(run(candidate.config(), keys));
      } else {
        ours.add(run(candidate.config(), keys));
        theirs.add(run(peer.config(), keys));
      }
    }
    print(name + ", " + peer.name(), theirs);
    print(name + ", " + candidate.name(), ours);
    double[] ratios =
        IntStream.range(WARM_UP_ROUNDS, ours.size())
            .mapToDouble(i -> ours.get(i).recordsPerSecond() / theirs.get(i).recordsPerSecond())
            .sorted()
            .toArray();
    System.out.printf(
        "%-18s %10.2f (middle half of the rounds: %.2f to %.2f)%n",
        name + ", ratio", ratios[ROUNDS / 2], ratios[ROUNDS / 4], ratios[ROUNDS * 3 / 4]);
  }

  private static Run run(Map<String, Object> config, byte[][] keys) {
    try (var producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      int[] landed = new int[producer.partitionsFor(TOPIC).size()];
      Callback count =
          (metadata, failure) -> {
            if (failure == null) {
              landed[metadata.partition()]++;
            }
          };
      // Connecting is not timed.
      Calls.get(producer.send(new ProducerRecord<>(TOPIC, keys[0], VALUE)));
      long start = System.nanoTime();
      for (int i = 0; i < RECORDS; i++) {
        var unused =
            producer.send(new ProducerRecord<>(TOPIC, keys[i % keys.length], VALUE), count);
      }
      producer.flush();
      double seconds = (System.nanoTime() - start) / 1e9;

      var load = Arrays.stream(landed).summaryStatistics();
      if (load.getSum() != RECORDS) {
        throw new IllegalStateException("Only " + load.getSum() + " of " + RECORDS + " landed.");
      }
      double batchBytes =
          producer.metrics().values().stream()
              .filter(metric -> metric.metricName().name().equals("batch-size-avg"))
              .mapToDouble(metric -> (Double) metric.metricValue())
              .sum();
      return new Run(RECORDS / seconds, batchBytes, load.getMax() / load.getAverage());
    }
  }

  private static void print(String name, List<Run> runs) {
    System.out.printf(
        "%-18s %,10.0f %,12.0f %13.3f%n",
        name,
        median(runs, Run::recordsPerSecond),
        median(runs, Run::batchBytes),
        median(runs, Run::fullestOverMean));
  }

  private static double median(List<Run> runs, ToDoubleFunction<Run> figure) {
    return runs.stream().skip(WARM_UP_ROUNDS).mapToDouble(figure).sorted().toArray()[ROUNDS / 2];
  }
}
