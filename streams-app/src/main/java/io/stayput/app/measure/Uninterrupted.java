package io.stayput.app.measure;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Runs work that Ctrl-C must not cut short, such as cleaning up. Kafka's calls give up on an
 * interrupted thread, so the work gets a thread of its own; the caller keeps its interrupt.
 */
final class Uninterrupted {
  private Uninterrupted() {}

  static <T> T get(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(work, task -> new Thread(task, "stayput").start())
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  static void run(Runnable work) {
    get(
        () -> {
          work.run();
          return true;
        });
  }
}
