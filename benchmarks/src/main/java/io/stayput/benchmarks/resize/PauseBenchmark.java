package io.stayput.benchmarks.resize;

import static io.stayput.benchmarks.resize.Bench.print;

import io.stayput.app.measure.Deployment;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.engine.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;

/** How long a cut holds up ten producers, five of them transactional, over several resizes. */
public final class PauseBenchmark {
  private static final int PRODUCERS = 10;
  private static final int RESIZES = 9;
  private static final Duration BETWEEN_RECORDS = Duration.ofMillis(2);
  private static final int RECORDS_PER_TRANSACTION = 50;
  private static final Duration QUIET = Duration.ofSeconds(1);

  private final AtomicLong longestSend = new AtomicLong();
  private final CountDownLatch started = new CountDownLatch(PRODUCERS);
  private final Deployment deployment;
  private volatile boolean stopping;

  private PauseBenchmark(Deployment deployment) {
    this.deployment = deployment;
  }

  public static void main(String[] args) throws InterruptedException {
    try (Bench bench = new Bench()) {
      new PauseBenchmark(bench.deploy(Bench.ADOPTED, true)).run();
    }
  }

  private void run() throws InterruptedException {
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<?>> producers = new ArrayList<>();
    for (int number = 0; number < PRODUCERS; number++) {
      String name = "producer-" + number;
      boolean transactional = number % 2 == 0;
      producers.add(threads.submit(() -> produce(name, transactional)));
    }
    List<Long> quiet = new ArrayList<>();
    List<Long> resizing = new ArrayList<>();
    try {
      started.await();
      for (int step = 1; step <= RESIZES; step++) {
        int partitions = Bench.FROM + step;
        quiet.add(longestSendDuring(() -> Calls.sleep(QUIET)));
        resizing.add(longestSendDuring(() -> resize(partitions)));
      }
    } finally {
      stopping = true;
      threads.shutdown();
    }
    producers.forEach(Calls::get);
    print("Longest send, between resizes", "%s ms", quiet);
    print("Longest send, in each resize", "%s ms", resizing);
  }

  private long longestSendDuring(Runnable work) {
    longestSend.set(0);
    work.run();
    return Duration.ofNanos(longestSend.get()).toMillis();
  }

  private void resize(int partitions) {
    try (Engine engine = deployment.engine(Bench.STEPS)) {
      engine.resize(ResizeRequest.of(List.of(deployment.input()), partitions));
    }
    // A send that the cut held up counts once it has returned.
    Calls.sleep(QUIET.dividedBy(2));
  }

  private void produce(String name, boolean transactional) {
    Map<String, Object> config = deployment.producerConfig();
    if (transactional) {
      config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, name);
    }
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      if (transactional) {
        producer.initTransactions();
      }
      List<Future<RecordMetadata>> sends = new ArrayList<>();
      while (!stopping) {
        if (transactional) {
          producer.beginTransaction();
        }
        for (int i = 0; i < RECORDS_PER_TRANSACTION; i++) {
          var record = new ProducerRecord<>(deployment.input(), "key-" + sends.size(), name);
          long start = System.nanoTime();
          sends.add(producer.send(record));
          longestSend.accumulateAndGet(System.nanoTime() - start, Math::max);
          Calls.sleep(BETWEEN_RECORDS);
        }
        if (transactional) {
          producer.commitTransaction();
        }
        if (sends.size() == RECORDS_PER_TRANSACTION) {
          started.countDown();
        }
      }
      sends.forEach(Calls::get);
    } finally {
      // A producer that failed must not be waited for.
      started.countDown();
    }
  }
}
