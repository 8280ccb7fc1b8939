package io.stayput.resize.state;

import static java.util.Objects.requireNonNull;

import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.LogReader;
import io.stayput.resize.cluster.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Keeps a set of stores up to date with their changelogs. */
public final class StoreReader {
  /** Long enough to tell the pace of a read. */
  private static final Duration SAMPLE = Duration.ofMinutes(5);

  private final Topics topics;
  private final LogReader reader;
  private final List<StoreState> stores;
  private final Map<String, Duration> tombstoneLife;
  private final Map<String, Long> firstStarts = new HashMap<>();
  private final BiConsumer<String, ConsumerRecord<byte[], byte[]>> observer;
  private @Nullable Long lastStarted;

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
    Map<String, Forecast> forecasts = new HashMap<>();
    Map<TopicPartition, Long> starts =
        lastStarted == null ? topics.startOffsets(byTopic.keySet()) : Map.of();
    starts.forEach((partition, start) -> firstStarts.merge(partition.topic(), start, Long::sum));
    // Compaction drops a tombstone no sooner than its life after the records that it deletes.
    long exposedSince = lastStarted == null ? started : lastStarted;
    topics
        .endOffsets(byTopic.keySet())
        .forEach(
            (partition, end) -> {
              StoreState store = requireNonNull(byTopic.get(partition.topic()));
              Ledger ledger = store.ledger(partition.partition());
              long start = starts.getOrDefault(partition, ledger.nextOffset());
              if (end < start) {
                throw LogReader.truncated(List.of(partition));
              }
              ends.put(ledger, end);
              Forecast.Part part =
                  forecasts
                      .computeIfAbsent(store.topic(), topic -> new Forecast(store.scratch()))
                      .add(lastStarted == null ? end - start : 0);
              ranges.add(
                  new LogReader.Range(
                      partition, start, end, new Feed(store.topic(), ledger, part, exposedSince)));
            });
    long offsets = ranges.stream().mapToLong(range -> range.end() - range.start()).sum();
    progress.step(step, offsets);
    reader.read(ranges, foreseeing(progress, started, offsets));
    ends.forEach(Ledger::readUpTo);
    byTopic.keySet().forEach(topic -> checkNoDeleteWasMissed(topic, exposedSince));
    lastStarted = started;
    return offsets;
  }

  /** Refuses early if, at its pace so far, the read would take twice as long as it may. */
  private Progress foreseeing(Progress progress, long started, long offsets) {
    var shortest = Collections.min(tombstoneLife.entrySet(), Map.Entry.comparingByValue());
    long life = shortest.getValue().toMillis();
    AtomicLong read = new AtomicLong();
    return new Progress() {
      @Override
      public void step(String description, long total) {
        progress.step(description, total);
      }

      @Override
      public void advance(long amount) {
        long spent = Duration.ofNanos(System.nanoTime() - started).toMillis();
        double whole = (double) spent * offsets / read.addAndGet(amount);
        if (spent > Math.min(life / 4, SAMPLE.toMillis()) && whole / 2 > life) {
          throw tooSlow(shortest.getKey(), "would take about", (long) whole, life);
        }
        progress.advance(amount);
      }
    };
  }

  /** The sum of the topic's start offsets before any of it was read. */
  public long firstStartOffsets(String topic) {
    return requireNonNull(firstStarts.get(topic));
  }

  private final class Feed implements LogReader.Sink {
    private final String topic;
    private final Ledger ledger;
    private final Forecast.Part part;
    private final long exposedSince;

    Feed(String topic, Ledger ledger, Forecast.Part part, long exposedSince) {
      this.topic = topic;
      this.ledger = ledger;
      this.part = part;
      this.exposedSince = exposedSince;
    }

    @Override
    public void accept(ConsumerRecord<byte[], byte[]> record) {
      acceptAll(List.of(record));
    }

    @Override
    public void acceptAll(List<ConsumerRecord<byte[], byte[]>> records) {
      checkNoDeleteWasMissed(topic, exposedSince);
      part.begun();
      ledger.apply(records);
      records.forEach(record -> observer.accept(topic, record));
    }

    @Override
    public void skipped() {
      ledger.overtaken();
    }

    @Override
    public void finished() {
      part.finished(ledger.bytes());
    }
  }

  private void checkNoDeleteWasMissed(String topic, long exposedSince) {
    Duration exposed = Duration.ofNanos(System.nanoTime() - exposedSince);
    Duration life = requireNonNull(tombstoneLife.get(topic));
    if (exposed.compareTo(life) > 0) {
      throw tooSlow(topic, "took", exposed.toMillis(), life.toMillis());
    }
  }

  private static Refusal tooSlow(String topic, String takes, long millis, long life) {
    return new Refusal(
        "Reading %s %s %,d ms, but compaction may drop its tombstones after %,d ms, so a deleted"
            + " key could come back. Raise its delete.retention.ms and run the same command again.",
        topic, takes, millis, life);
  }
}
