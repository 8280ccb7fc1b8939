package io.stayput.resize.state;

import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.WriteLimits;
import java.time.Duration;
import java.time.Instant;

/** Finds, before anything is written, a record that the broker would not take again. */
final class Admission {
  private final String topic;
  private final WriteLimits limits;
  private final String codec;
  private final boolean versioned;
  private final long earliest;
  private final long latest;

  Admission(StoreSpec spec, WriteLimits limits, String codec, boolean versioned, Duration ageing) {
    this.topic = spec.topic();
    this.limits = limits;
    this.codec = codec;
    this.versioned = versioned;
    long now = System.currentTimeMillis();
    long before = limits.before().toMillis();
    long after = Math.min(limits.after().toMillis(), Long.MAX_VALUE - now);
    // A broker that stamps records itself does not look at their timestamps.
    earliest =
        spec.keepsTimestamps()
            ? now - before + Math.min(before / 2, ageing.toMillis())
            : Long.MIN_VALUE;
    latest = spec.keepsTimestamps() ? now + after : Long.MAX_VALUE;
  }

  void check(Census census, Departures departures) {
    Ledger source = census.source();
    if (!isAccepted(census.oldest(), census.newest())
        || !limits.surelyFits(census.largest(), census.mostHeaders())) {
      departures.forEachWritten(
          source, (position, target) -> check(source.spool(), position, target));
    }
    if (versioned && census.records() > 0 && source.highestTimestamp() > latest) {
      throw new Refusal(
          "%s would reject the tombstones for partition %d, which need its highest timestamp, %s."
              + " Raise the topic's message.timestamp.after.max.ms for the resize.",
          topic, source.partition(), Instant.ofEpochMilli(source.highestTimestamp()));
    }
  }

  private boolean isAccepted(long oldest, long newest) {
    return Math.max(oldest, 0) >= earliest && newest <= latest;
  }

  private void check(Spool spool, long position, int target) {
    long time = spool.timestamp(position);
    if (!isAccepted(time, time)) {
      throw new Refusal(
          "%s would reject the copy of %s, which keeps its timestamp of %s. Raise the topic's"
              + " message.timestamp.%s.max.ms for the resize.",
          topic,
          Names.key(spool.key(position)),
          Instant.ofEpochMilli(time),
          time > latest ? "after" : "before");
    }
    if (!limits.surelyFits(spool.bytes(position), spool.headers(position))) {
      checkSize(spool.get(position), target);
    }
  }

  private void checkSize(Entry entry, int target) {
    if (WriteLimits.plainSize(entry.bytes(), entry.headers().length) > WriteLimits.RECORD_BYTES) {
      throw new Refusal(
          "%s has %,d bytes under the key %s, and the limit for a record that moves is %d MB. Have"
              + " the app shrink or delete that entry first.",
          topic, entry.bytes(), Names.key(entry.key()), WriteLimits.RECORD_BYTES >> 20);
    }
    long needed = limits.needed(entry.toRecord(topic, target), codec);
    if (needed > limits.batchBytes()) {
      throw new Refusal(
          "%s would reject the copy of %s, which takes %,d bytes when sent with"
              + " compression.type=%s. Raise the topic's max.message.bytes from %,d for the resize.",
          topic, Names.key(entry.key()), needed, codec, limits.batchBytes());
    }
  }
}
