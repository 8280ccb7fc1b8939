package io.stayput.resize.state;

import static java.util.Objects.requireNonNull;

import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.LogReader;
import io.stayput.resize.cluster.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Keeps a set of stores up to date with their changelogs. */
public final class StoreReader {
  private final Topics topics;
  private final LogReader reader;
  private final List<StoreState> stores;
  private final Map<String, Duration> tombstoneLife;
  private final Map<String, Long> lastStarted = new HashMap<>();
  private final BiConsumer<String, ConsumerRecord<byte[], byte[]>> observer;

  /**
   * Starts at the beginning of each changelog.
   *
   * @param tombstoneLife each changelog's {@code delete.retention.ms}
   * @param observer sees every record with its topic, on several threads
   */
  public StoreReader(
      Topics topics,
      LogReader reader,
      List<StoreState> stores,
      Map<String, Duration> tombstoneLife,
      BiConsumer<String, ConsumerRecord<byte[], byte[]>> observer) {
    this.topics = topics;
    this.reader = reader;
    this.stores = stores;
    this.tombstoneLife = tombstoneLife;
    this.observer = observer;
  }

  /** Reads all that was written since the last call, and returns how many offsets that was. */
  public long catchUp(String step, Progress progress) {
    long started = System.nanoTime();
    Map<String, StoreState> byTopic = new HashMap<>();
    stores.forEach(store -> byTopic.put(store.topic(), store));
    List<LogReader.Range> ranges = new ArrayList<>();
    Map<Ledger, Long> ends = new HashMap<>();
    topics
        .endOffsets(byTopic.keySet())
        .forEach(
            (partition, end) -> {
              Ledger ledger =
                  requireNonNull(byTopic.get(partition.topic())).ledger(partition.partition());
              ends.put(ledger, end);
              ranges.add(
                  new LogReader.Range(
                      partition, ledger.nextOffset(), end, new Feed(ledger, observer)));
            });
    long offsets = ranges.stream().mapToLong(range -> range.end() - range.start()).sum();
    progress.step(step, offsets);
    reader.read(ranges, progress);
    ends.forEach(Ledger::readUpTo);
    byTopic.keySet().forEach(topic -> checkNoDeleteWasMissed(topic, started));
    return offsets;
  }

  private record Feed(Ledger ledger, BiConsumer<String, ConsumerRecord<byte[], byte[]>> observer)
      implements LogReader.Sink {
    @Override
    public void accept(ConsumerRecord<byte[], byte[]> record) {
      acceptAll(List.of(record));
    }

    @Override
    public void acceptAll(List<ConsumerRecord<byte[], byte[]>> records) {
      ledger.apply(records);
      records.forEach(record -> observer.accept(record.topic(), record));
    }
  }

  /** Compaction drops a tombstone no sooner than this long after the records that it deletes. */
  private void checkNoDeleteWasMissed(String topic, long started) {
    Long previous = lastStarted.put(topic, started);
    Duration exposed =
        Duration.ofNanos(System.nanoTime() - (previous == null ? started : previous));
    Duration life = requireNonNull(tombstoneLife.get(topic));
    if (exposed.compareTo(life) > 0) {
      throw new Refusal(
          "Reading %s took %,d ms, but compaction may drop its tombstones after %,d ms, so a deleted"
              + " key could come back. Raise its delete.retention.ms and run the same command again.",
          topic, exposed.toMillis(), life.toMillis());
    }
  }
}
