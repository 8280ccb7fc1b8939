package io.stayput.resize.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.stayput.control.InternalTopics;
import io.stayput.resize.Refusal;
import io.stayput.resize.StoreMove;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.store.StoreKind;
import io.stayput.resize.store.WindowEnds;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * Guards aggregations with {@code EmitStrategy.onWindowClose()}. Each task commits one time per
 * store, up to which it has emitted the windows of all its keys. If a window ends between the times
 * of two tasks, a key that moves from one to the other would emit it twice or never.
 */
public final class FinalResults {
  private static final long NOTHING_EMITTED = -1;
  private static final int FORMAT = 2;

  /** By changelog, then by partition. A task that has never had a record has no time. */
  private final Map<String, Map<Integer, Long>> emitted = new HashMap<>();

  private final Map<String, WindowEnds> ends = new HashMap<>();

  public FinalResults(List<Application> apps) {
    apps.forEach(app -> readCommits(app.group()));
    emitted.forEach(
        (topic, times) -> ends.put(topic, new WindowEnds(Collections.max(times.values()))));
  }

  /** Running tasks never stand at the same window, and after the cut it is too late to refuse. */
  public void refuseLive(Collection<String> changelogs) {
    for (String changelog : changelogs) {
      if (emitted.containsKey(changelog)) {
        throw new Refusal(
            "%s emits final results, and running tasks close their windows at different moments, so"
                + " a moved key could emit one twice. Stop the app and resize it then, use suppress(),"
                + " or add --accept-inexact.",
            changelog);
      }
    }
  }

  /** Takes each changelog record, on any thread. */
  public void observe(String topic, ConsumerRecord<byte[], byte[]> record) {
    WindowEnds windows = ends.get(topic);
    if (windows != null && record.key() != null && record.value() != null) {
      synchronized (windows) {
        windows.add(record.key(), record.timestamp());
      }
    }
  }

  /** Refuses unless the tasks that give and take keys have all emitted the same windows. */
  public void refuseUneven(List<StoreMove> moves, int oldCount) {
    for (StoreMove move : moves) {
      Map<Integer, Long> times = emitted.get(move.topic());
      WindowEnds windows = ends.get(move.topic());
      if (times == null || windows == null || move.movement().movedKeys() == 0) {
        continue;
      }
      boolean intoIdleTask =
          move.flows().stream().anyMatch(f -> f.to() < oldCount && !times.containsKey(f.to()));
      long slowest = intoIdleTask ? NOTHING_EMITTED : Collections.min(times.values());
      if (windows.mayCloseAfter(slowest, move.kind().equals(StoreKind.SESSION.text()))) {
        throw new Refusal(
            "%s emits final results, and its tasks have closed different windows: %s, another up to"
                + " %s. A moved key would emit those in between twice or never. Run the app until"
                + " every task has passed the same window end: with its writers stopped, send each"
                + " partition a record with one and the same timestamp. Or add --accept-inexact.",
            move.topic(),
            slowest == NOTHING_EMITTED ? "one none" : "one up to " + Instant.ofEpochMilli(slowest),
            Instant.ofEpochMilli(Collections.max(times.values())));
      }
    }
  }

  private void readCommits(Group app) {
    Map<String, Set<String>> storesBySource = new HashMap<>();
    app.offsets()
        .forEach(
            (source, commit) ->
                storesBySource
                    .computeIfAbsent(source.topic(), topic -> new HashSet<>())
                    .addAll(closeTimes(commit).keySet()));
    app.offsets()
        .forEach(
            (source, commit) -> {
              if (Group.streamTime(commit).orElse(-1) >= 0) {
                Map<String, Long> times = closeTimes(commit);
                for (String store : storesBySource.getOrDefault(source.topic(), Set.of())) {
                  // A task with several inputs takes the highest, as Streams does.
                  emitted
                      .computeIfAbsent(
                          InternalTopics.changelog(app.id(), store), t -> new HashMap<>())
                      .merge(
                          source.partition(),
                          times.getOrDefault(store, NOTHING_EMITTED),
                          Math::max);
                }
              }
            });
  }

  /** Reads format(1), stream time(8), and then perhaps count(4) times length(4), store, time(8). */
  private static Map<String, Long> closeTimes(OffsetAndMetadata commit) {
    Map<String, Long> times = new HashMap<>();
    if (Group.streamTime(commit).isPresent()) {
      ByteBuffer metadata = ByteBuffer.wrap(Base64.getDecoder().decode(commit.metadata()));
      if (metadata.get() == FORMAT && metadata.position(1 + Long.BYTES).hasRemaining()) {
        for (int count = metadata.getInt(); count > 0; count--) {
          byte[] store = new byte[metadata.getInt()];
          metadata.get(store);
          times.put(new String(store, UTF_8), metadata.getLong());
        }
      }
    }
    return times;
  }
}
