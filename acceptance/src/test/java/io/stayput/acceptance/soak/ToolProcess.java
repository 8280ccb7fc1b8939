package io.stayput.acceptance.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.stayput.acceptance.live.Child;
import io.stayput.app.cli.Stayput;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/**
 * The command line in a {@link Child}. It stands still at each of some progress lines, until it
 * gets a line of input.
 */
final class ToolProcess {
  private static final String SEPARATOR = ";";

  private ToolProcess() {}

  static Child start(Path directory, List<String> steps, List<String> command) {
    List<String> arguments = new ArrayList<>(command);
    arguments.add(0, String.join(SEPARATOR, steps));
    return new Child(directory, ToolProcess.class, same -> arguments);
  }

  static boolean hasReached(Child tool, String step) {
    return tool.output().contains(notice(step));
  }

  private static String notice(String step) {
    return "Standing still at '" + step + "'";
  }

  public static void main(String[] arguments) {
    List<String> steps = new CopyOnWriteArrayList<>(arguments[0].split(SEPARATOR, -1));
    steps.remove("");
    Semaphore orders = new Semaphore(0);
    new Thread(() -> Child.obey(order -> orders.release())).start();
    PrintWriter progress =
        new PrintWriter(System.err, true, UTF_8) {
          @Override
          public void println(String line) {
            super.println(LocalTime.now(ZoneOffset.UTC) + " " + line);
            for (String step : List.copyOf(steps)) {
              if (line.startsWith(step) && steps.remove(step)) {
                super.println(notice(step));
                orders.acquireUninterruptibly();
              }
            }
          }
        };
    String[] command = Arrays.copyOfRange(arguments, 1, arguments.length);
    System.exit(Stayput.run(new PrintWriter(System.out, true, UTF_8), progress, command));
  }
}
