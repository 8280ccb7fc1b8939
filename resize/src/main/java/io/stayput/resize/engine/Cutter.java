package io.stayput.resize.engine;

import io.stayput.control.Signal;
import io.stayput.control.Verdict;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.Names;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.TopicPartition;

/**
 * Makes the cut: pauses the producers, and records the end offsets unless one of them gives up
 * first.
 */
final class Cutter {
  /** Below the time after which producers give up, so that the tool can name who was slow. */
  private static final Duration PAUSE_LIMIT = Verdict.LONGEST_PAUSE.dividedBy(2);

  private static final Duration LONGEST_REST = Duration.ofSeconds(30);

  private final Session session;
  private final ControlLog control;
  private final Run run;
  private final Signals signals;
  private Duration rest = PAUSE_LIMIT;

  Cutter(Session session, Run run, Signals signals) {
    this.session = session;
    this.control = session.control();
    this.run = run;
    this.signals = signals;
  }

  /** Ends a pause that an earlier run left undecided. That run may have cut after all. */
  void settlePause() {
    if (control.refresh().view().isPaused()) {
      decide(Verdict.abort(control.view().signal()));
    }
  }

  /**
   * Returns once the current signal has a cut.
   *
   * @param prepare runs before each attempt
   * @param cutAt gives the cut, from the end offsets during the pause
   */
  void cut(Runnable prepare, UnaryOperator<Map<TopicPartition, Long>> cutAt) {
    run.await(
        "producers to finish their sends within a pause",
        () -> {
          prepare.run();
          // A silent producer is waited out here, while the others still write.
          signals.awaitProducers();
          return attempt(cutAt);
        },
        pause -> rest());
  }

  /** Each pause that fails has held up the healthy producers, so they get rarer. */
  private void rest() {
    Calls.sleep(rest);
    rest = Collections.min(List.of(rest.multipliedBy(2), LONGEST_REST));
  }

  /** Returns who kept it from succeeding. */
  private List<String> attempt(UnaryOperator<Map<TopicPartition, Long>> cutAt) {
    run.step("Cutting", 0);
    Signal pause = signals.current().next(Signal.Stage.PAUSE);
    signals.send(Phase.CUT, pause, List.of());
    long deadline = System.nanoTime() + PAUSE_LIMIT.toNanos();
    List<String> slow = signals.disobedient();
    while (!slow.isEmpty() && control.view().isPaused() && System.nanoTime() - deadline < 0) {
      control.awaitNews(Duration.ofMillis(20));
      slow = signals.disobedient();
    }
    decide(
        slow.isEmpty()
            ? Verdict.cut(pause, cutAt.apply(session.topics().endOffsets(pause.inputs())))
            : Verdict.abort(pause));
    if (!signals.current().cut().isEmpty()) {
      return List.of();
    }
    List<String> blockers = slow.isEmpty() ? List.of("a producer that gave up waiting") : slow;
    run.step("The pause was called off because of " + Names.some(blockers), 0);
    signals.send(Phase.COPY, signals.current().next(Signal.Stage.COPY), List.of());
    return blockers;
  }

  private void decide(Verdict verdict) {
    run.record(List.of(verdict.toRecord()));
    signals.awaitControl(() -> !control.view().isPaused());
  }
}
