package io.stayput.acceptance.workload;

import io.stayput.acceptance.workload.Scenario.Shape;
import java.util.List;
import java.util.function.BiConsumer;

/** Stops the app, changes its topics, and starts it again before the next round is written. */
public record WhileStopped(BiConsumer<Run, Shape> change) implements Procedure {
  @Override
  public void resize(Run run, List<Shape> shapes, Runnable nextRound) {
    run.app().stop();
    for (Shape shape : shapes) {
      change.accept(run, shape);
      run.reached(shape);
    }
    if (run.scenario().has(Trait.WIPED)) {
      run.app().wipeLocalState();
    }
    run.startApp();
    nextRound.run();
  }
}
