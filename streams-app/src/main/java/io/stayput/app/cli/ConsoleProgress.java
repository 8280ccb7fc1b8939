package io.stayput.app.cli;

import io.stayput.resize.Progress;
import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Prints a line for each step and, on a terminal, a bar under the current one. Thread-safe. */
final class ConsoleProgress implements Progress, AutoCloseable {
  private static final int BAR_WIDTH = 72;

  private final PrintWriter err;
  private final boolean terminal;
  private @Nullable ProgressBar bar;

  ConsoleProgress(PrintWriter err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
  }

  @Override
  public synchronized void step(String description, long total) {
    close();
    err.println(description);
    err.flush();
    if (terminal && total > 0) {
      bar =
          new ProgressBarBuilder()
              .setInitialMax(total)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(200)
              .setConsumer(new DelegatingProgressBarConsumer(this::draw, BAR_WIDTH))
              .build();
    }
  }

  @Override
  public synchronized void advance(long amount) {
    if (bar != null) {
      bar.stepBy(amount);
    }
  }

  /** Erases the current bar. */
  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
      bar = null;
      err.print("\r" + " ".repeat(BAR_WIDTH) + "\r");
      err.flush();
    }
  }

  private synchronized void draw(String line) {
    if (bar != null) {
      err.print("\r" + line);
      err.flush();
    }
  }
}
