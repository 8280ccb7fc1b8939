package io.stayput.resize.cluster;

import java.time.Duration;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Keeps the bytes that await a broker's answer to about what it takes in a second. A commit has to
 * wait for all of them, so behind a quota or a slow disk a full producer buffer would make every
 * transaction time out. Thread-safe.
 */
final class Backlog {
  private static final long PROMPT = Duration.ofSeconds(1).toNanos();
  private static final long LEAST = 128 << 10;
  private static final long MOST = 32 << 20;

  private long allowed = 1 << 20;
  private long waiting;

  /** Waits for room, and returns what to run once the broker has answered. */
  synchronized Runnable enter(long bytes) {
    try {
      while (waiting >= allowed) {
        wait();
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    waiting += bytes;
    long sentAt = System.nanoTime();
    return () -> leave(bytes, System.nanoTime() - sentAt < PROMPT);
  }

  /** It grows slowly, because a quota lets some ten seconds' worth pass before it bites. */
  private synchronized void leave(long bytes, boolean prompt) {
    waiting -= bytes;
    allowed = prompt ? Math.min(MOST, allowed + bytes / 4) : Math.max(LEAST, allowed - bytes / 2);
    notifyAll();
  }
}
