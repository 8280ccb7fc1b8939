package io.stayput.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ConsoleProgressTest {
  @Test
  void offATerminalEachStepIsOnePlainLine() {
    StringWriter err = new StringWriter();

    try (ConsoleProgress progress = new ConsoleProgress(new PrintWriter(err), false)) {
      progress.step("Copying", 10);
      progress.advance(10);
      progress.step("Checking", 0);
    }

    assertThat(err.toString().lines()).containsExactly("Copying", "Checking");
  }
}
