package io.stayput.acceptance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Trials of consecutive seeds, from {@code soak.seed}. docs/soak.md describes them. */
@Tag("soak")
class SoakIT {
  private static final Path DIRECTORY =
      Path.of(System.getProperty("soak.directory", "target/soak")).toAbsolutePath();
  private static final Tally TALLY = new Tally();
  private static Brokers brokers;

  @BeforeAll
  static void startBrokers() throws IOException {
    Utils.delete(DIRECTORY.toFile());
    brokers = new Brokers(DIRECTORY);
    brokers.awaitInSync();
  }

  @AfterAll
  static void stopBrokers() {
    Tally.log(TALLY);
    brokers.close();
  }

  @TestFactory
  Stream<DynamicTest> everyTrialKeepsTheGuarantees() {
    long first = Long.getLong("soak.seed", new Random().nextInt(1_000_000));
    return LongStream.range(first, first + Integer.getInteger("soak.trials", 14))
        .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> run(Dice.roll(seed))));
  }

  private static void run(Trial trial) throws Exception {
    Tally.log(trial);
    try (Operator operator =
        new Operator(trial, DIRECTORY.resolve("seed-" + trial.seed()), brokers, TALLY)) {
      String app =
          trial.kind().counts()
              ? CountsTrial.run(trial, operator)
              : StoresTrial.run(trial, operator);
      long compacted = brokers.compactedChangelogs(app);
      assertThat(compacted).as("compacted changelog partitions").isPositive();
      TALLY.compacted(compacted);
      // The topics of a trial that failed stay, to be looked at.
      Set<String> topics = TestCluster.admin().listTopics().names().get();
      TestCluster.admin()
          .deleteTopics(topics.stream().filter(topic -> topic.startsWith(app)).toList())
          .all()
          .get();
    } catch (Exception | AssertionError failure) {
      Tally.log("FAILED: " + failure);
      throw new AssertionError(
          "%s%nReplay it with: mvn verify -Psoak -Dsoak.seed=%d -Dsoak.trials=1"
              .formatted(trial, trial.seed()),
          failure);
    }
  }
}
