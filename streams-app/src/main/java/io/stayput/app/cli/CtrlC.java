package io.stayput.app.cli;

import java.io.PrintWriter;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** Lets a command unwind on Ctrl-C or SIGTERM, by interrupting it and holding the JVM's exit. */
final class CtrlC {
  private static final int INTERRUPTED = 130;
  private static final int PATIENCE_SECONDS = 120;

  private final Thread command = Thread.currentThread();
  private final CountDownLatch unwound = new CountDownLatch(1);
  private final PrintWriter err;
  private volatile boolean pressed;

  private CtrlC(PrintWriter err) {
    this.err = err;
  }

  /** Runs {@code work} on this thread and returns its exit code. */
  static int unwinding(PrintWriter err, IntSupplier work) {
    return new CtrlC(err).run(work);
  }

  private int run(IntSupplier work) {
    Thread hook = new Thread(this::interruptAndWait, "stayput-ctrl-c");
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      return work.getAsInt();
    } catch (RuntimeException e) {
      if (!pressed) {
        throw e;
      }
      Failures.printSuppressed(e, err);
      return INTERRUPTED;
    } finally {
      unwound.countDown();
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException ignored) {
        // The JVM is exiting, and the hook is about to return.
      }
    }
  }

  private void interruptAndWait() {
    pressed = true;
    err.println("\nInterrupted. Cleaning up...");
    try {
      // Repeated, because a library may swallow an interrupt.
      int seconds = 0;
      do {
        command.interrupt();
      } while (!unwound.await(1, TimeUnit.SECONDS) && ++seconds < PATIENCE_SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
