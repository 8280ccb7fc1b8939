package io.stayput.acceptance.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.live.Child;
import io.stayput.acceptance.soak.Fault.Blow;
import io.stayput.acceptance.soak.Fault.Victim;
import io.stayput.resize.ResizeRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;

/**
 * Takes one trial through its resizes, and deals its faults. Whenever the tool ends without
 * success, it does as the manual says, and runs the same command again.
 */
final class Operator implements AutoCloseable {
  private static final int MOST_RUNS = 6;
  private static final Duration LONGEST_RUN = Duration.ofMinutes(6);

  private final Path directory;
  private final Brokers brokers;
  private final Tally tally;
  private final Iterator<List<Fault>> schedule;
  private final Map<Victim, List<Service>> victims = new EnumMap<>(Victim.class);
  private final List<CompletableFuture<Void>> recoveries = new ArrayList<>();
  private final List<Child> tools = new ArrayList<>();

  Operator(Trial trial, Path directory, Brokers brokers, Tally tally) {
    this.directory = directory;
    this.brokers = brokers;
    this.tally = tally;
    this.schedule = trial.faults().iterator();
    victims.put(Victim.BROKER, brokers.nodes());
  }

  /** Starts a process that faults can strike, in a directory that stays its own. */
  void start(Victim kind, Function<Path, Child> starter) {
    Path home = directory.resolve(kind.name().toLowerCase(Locale.ROOT));
    victims.put(kind, List.of(new Service(() -> starter.apply(home))));
  }

  /** Closes the instance as a deployment would, and kills the producer. */
  void stop(Victim kind) {
    try (Service service = victims.remove(kind).get(0)) {
      service.assertAlive();
      if (kind == Victim.INSTANCE) {
        service.child().tell("close");
      }
    }
  }

  /** Returns once the resize is done, and every victim is back. {@code check} runs all along. */
  void resize(ResizeRequest request, String controlTopic, Runnable check) {
    List<String> command = command(request, controlTopic);
    Tally.log("stayput " + String.join(" ", command));
    List<Fault> planned = schedule.next();
    List<Fault> pending = new ArrayList<>(planned);
    int struck = tally.faults();
    for (int runs = 1; !run(command, pending, check); runs++) {
      assertThat(runs)
          .as("runs that failed; their logs are in %s", directory)
          .isLessThan(MOST_RUNS);
    }
    assertThat(pending).as("faults whose steps never came").isNotEqualTo(planned);
    awaitRecoveries();
    tally.resized(tally.faults() > struck);
  }

  /** Has {@code stayput verify} read every changelog, unused partitions included. */
  void assertVerified(ResizeRequest request, String controlTopic) {
    CommandRun run =
        CommandRun.stayput(about("verify", request, controlTopic).toArray(String[]::new));
    assertThat(run.exitCode()).as("%s", run).isZero();
  }

  private boolean run(List<String> command, List<Fault> pending, Runnable check) {
    Child tool =
        ToolProcess.start(
            directory.resolve("tool"), pending.stream().map(Fault::step).toList(), command);
    tools.add(tool);
    long deadline = System.nanoTime() + LONGEST_RUN.toNanos();
    while (tool.exitCode().isEmpty()) {
      assertThat(System.nanoTime() - deadline).as("the time left for %s", tool.log()).isNegative();
      check.run();
      victims.values().forEach(services -> services.forEach(Service::assertAlive));
      for (Fault fault : List.copyOf(pending)) {
        if (ToolProcess.hasReached(tool, fault.step())) {
          pending.remove(fault);
          if (strike(fault, tool)) {
            return false;
          }
        }
      }
      Utils.sleep(20);
    }
    if (tool.exitCode().getAsInt() != 0) {
      List<String> lines = tool.output().lines().toList();
      assertThat(lines)
          .as("a run ends with a message, not a stack trace: %s", tool.log())
          .noneMatch(line -> line.contains("at io.stayput.app.cli.Stayput.run"));
      tally.gaveUp(lines.get(lines.size() - 1));
    }
    return tool.exitCode().getAsInt() == 0;
  }

  /** Returns whether the operator now starts another run. */
  private boolean strike(Fault fault, Child tool) {
    if (!fault.delay().isZero()) {
      tool.say("go on");
      Utils.sleep(fault.delay().toMillis());
    }
    if (tool.exitCode().isPresent()) {
      return false;
    }
    tally.struck(fault);
    if (fault.victim() != Victim.TOOL) {
      List<Service> candidates = victims.get(fault.victim());
      recoveries.add(candidates.get(fault.which() % candidates.size()).suffer(fault));
    } else if (fault.blow() == Blow.KILL) {
      tool.end();
      Utils.sleep(fault.lasts().toMillis());
    } else {
      tool.freeze();
      recoveries.add(Service.after(fault.lasts(), tool::wake));
    }
    boolean abandoned = fault.victim() == Victim.TOOL && fault.blow() != Blow.FREEZE;
    // An abandoned run stands still at no more steps.
    int orders = abandoned ? Victim.values().length : fault.delay().isZero() ? 1 : 0;
    IntStream.range(0, orders).forEach(order -> tool.say("go on"));
    return abandoned;
  }

  private void awaitRecoveries() {
    recoveries.forEach(CompletableFuture::join);
    recoveries.clear();
    brokers.awaitInSync();
    await("the end of a run that was taken over")
        .atMost(LONGEST_RUN)
        .dontCatchUncaughtExceptions()
        .until(() -> tools.stream().allMatch(tool -> tool.exitCode().isPresent()));
  }

  private static List<String> command(ResizeRequest request, String controlTopic) {
    List<String> line = about("resize", request, controlTopic);
    line.addAll(
        List.of(
            "--partitions", String.valueOf(request.partitions()), "--timeout", "3m", "--execute"));
    request.layout().ifPresent(layout -> line.addAll(List.of("--layout", layout.toString())));
    request.toLayout().ifPresent(layout -> line.addAll(List.of("--to-layout", layout.toString())));
    if (request.moveRecords()) {
      line.add("--move-records");
    }
    return line;
  }

  private static List<String> about(String name, ResizeRequest request, String controlTopic) {
    List<String> line = CommandRun.line(name, controlTopic);
    request.topics().forEach(topic -> line.addAll(List.of("--topic", topic)));
    request.applications().forEach(app -> line.addAll(List.of("--application-id", app)));
    request
        .hints()
        .storeKinds()
        .forEach((store, kind) -> line.addAll(List.of("--store", store + "=" + kind)));
    return line;
  }

  /** Leaves the brokers whole for the next trial, whatever became of this one. */
  @Override
  public void close() {
    tools.forEach(Child::end);
    recoveries.forEach(CompletableFuture::join);
    victims.remove(Victim.BROKER);
    victims.values().forEach(services -> services.forEach(Service::close));
    brokers.awaitInSync();
  }
}
