package io.stayput.acceptance.soak;

import io.stayput.acceptance.live.AppProcess;
import io.stayput.acceptance.live.Child;
import io.stayput.acceptance.soak.Fault.Victim;
import io.stayput.acceptance.workload.Control;
import io.stayput.acceptance.workload.Feature;
import io.stayput.acceptance.workload.Guarantees;
import io.stayput.acceptance.workload.Outcome;
import io.stayput.acceptance.workload.Procedure;
import io.stayput.acceptance.workload.Run;
import io.stayput.acceptance.workload.Scenario;
import io.stayput.acceptance.workload.Scenario.Shape;
import io.stayput.acceptance.workload.Trait;
import io.stayput.acceptance.workload.WhileRunning;
import io.stayput.acceptance.workload.WhileStopped;
import io.stayput.acceptance.workload.Workload;
import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.ResizeRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.utils.Utils;

/** Runs a random topology through faulty resizes, and compares it with the control. */
final class StoresTrial implements Procedure {
  /** Spreads a round of input over about as long as its resizes take. */
  private static final Duration BETWEEN_RECORDS = Duration.ofMillis(30);

  private final Operator operator;
  private final boolean live;
  private final Procedure plain;
  private final AtomicInteger written = new AtomicInteger();
  private volatile boolean opening;
  private volatile boolean resizing;
  private String application = "";

  private StoresTrial(Operator operator, boolean live) {
    this.operator = operator;
    this.live = live;
    this.plain = live ? WhileRunning.JUST_BEFORE_THE_CUT : new WhileStopped(this::resizeOnce);
  }

  /** Returns the app's id. */
  static String run(Trial trial, Operator operator) {
    StoresTrial procedure = new StoresTrial(operator, trial.kind().isLive());
    Outcome control = Control.outcome();
    Guarantees.assertAll(Run.of(trial.scenario(), Control.WORKLOAD, procedure), control);
    return procedure.application;
  }

  @Override
  public void resize(Run run, List<Shape> shapes, Runnable nextRound) {
    application = run.app().id();
    if (live) {
      resizeLive(run, shapes, nextRound);
    } else {
      plain.resize(run, shapes, nextRound);
    }
    run.app().awaitCaughtUp();
    operator.assertVerified(request(run, run.shape()), run.controlTopic());
  }

  /** The second instance leaves afterwards, so that the first has every store to show. */
  private void resizeLive(Run run, List<Shape> shapes, Runnable nextRound) {
    Map<String, Object> settings = new HashMap<>(run.app().settings());
    settings.putAll(AppProcess.of(run.scenario()));
    written.set(0);
    opening = true;
    resizing = true;
    var round = CompletableFuture.runAsync(nextRound, task -> new Thread(task).start());
    try {
      // Kafka's windows forget stream time whenever a task opens, and would take the expired
      // events.
      run.app().awaitThat("has been sent the opening", () -> written.get() > Workload.OPENING);
      run.app().awaitCaughtUp();
      opening = false;
      operator.start(Victim.INSTANCE, home -> Child.instance(home, settings));
      for (Shape shape : shapes) {
        resizeOnce(run, shape);
        run.reached(shape);
      }
    } finally {
      resizing = false;
    }
    round.join();
    operator.stop(Victim.INSTANCE);
  }

  private void resizeOnce(Run run, Shape shape) {
    operator.resize(request(run, shape), run.controlTopic(), run.app()::assertAlive);
  }

  private ResizeRequest request(Run run, Shape shape) {
    Scenario scenario = run.scenario();
    boolean joinsOnDisk =
        scenario.features().contains(Feature.OUTER_JOIN) && !scenario.has(Trait.IN_MEMORY);
    ResizeRequest request =
        run.request(shape).withHints(joinsOnDisk ? Run.JOINS_ON_DISK : Hints.NONE);
    return live ? request.withLayout(null) : request;
  }

  @Override
  public void pace() {
    if (written.incrementAndGet() > Workload.OPENING && resizing) {
      do {
        Utils.sleep(BETWEEN_RECORDS.toMillis());
      } while (opening && resizing);
    }
  }

  @Override
  public Map<String, Object> producerSettings(String prefix, Layout layout) {
    Map<String, Object> settings = new HashMap<>(plain.producerSettings(prefix, layout));
    settings.putAll(live ? Patience.ofBystander() : Map.of());
    return settings;
  }

  @Override
  public Map<String, Object> appSettings(String prefix, Layout layout) {
    Map<String, Object> settings = new HashMap<>(plain.appSettings(prefix, layout));
    // Even Kafka's own layout is named, or the app would keep the one before.
    settings.putAll(
        live ? Patience.ofApp() : Map.of("stayput.layout." + prefix + "*", layout.toString()));
    return settings;
  }
}
