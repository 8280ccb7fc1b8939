package io.stayput.acceptance;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.stayput.app.cli.Stayput;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;

/** What one {@code stayput} command line did. */
public record CommandRun(int exitCode, String out, String err) {
  /** Runs the command line in this process. */
  public static CommandRun stayput(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode = Stayput.run(new PrintWriter(out), new PrintWriter(err), args);
    return new CommandRun(exitCode, out.toString(), err.toString());
  }

  /** A mutable command line for the test cluster and one of its control topics. */
  public static List<String> line(String command, String controlTopic, String... arguments) {
    List<String> line =
        new ArrayList<>(
            List.of(
                command,
                "--bootstrap-server",
                TestCluster.bootstrapServers(),
                "--control-topic",
                controlTopic));
    line.addAll(List.of(arguments));
    return line;
  }

  /** The result of a command that was given {@code --json}. */
  public JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (JsonProcessingException e) {
      throw new AssertionError("Not JSON: " + this, e);
    }
  }
}
