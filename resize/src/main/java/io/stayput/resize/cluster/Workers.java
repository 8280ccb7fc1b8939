package io.stayput.resize.cluster;

import java.util.Collection;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Spreads work over the cores. Unlike a parallel stream, it leaves none running after a failure.
 */
public final class Workers {
  /** Room for a reader's fetches, which it holds beside the ledgers' quarter of the heap. */
  private static final long HEAP_PER_THREAD = 64L << 20;

  static final int THREADS =
      (int)
          Math.min(
              Runtime.getRuntime().availableProcessors(),
              Math.max(1, Runtime.getRuntime().maxMemory() / HEAP_PER_THREAD));

  private Workers() {}

  /** Starts the items in order. The first failure interrupts the others, and is thrown. */
  @SuppressWarnings("FutureReturnValueIgnored") // Each is taken from the completion service.
  public static <T> void forEach(Collection<T> items, Consumer<T> action) {
    if (items.size() < 2 || THREADS == 1) {
      items.forEach(action);
      return;
    }
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      CompletionService<Boolean> done = new ExecutorCompletionService<>(pool);
      items.forEach(item -> done.submit(() -> action.accept(item), true));
      for (int left = items.size(); left > 0; left--) {
        Calls.get(done.take());
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } finally {
      stop(pool);
    }
  }

  private static void stop(ExecutorService pool) {
    pool.shutdownNow();
    boolean interrupted = false;
    while (!pool.isTerminated()) {
      try {
        pool.awaitTermination(1, TimeUnit.MINUTES);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
