package io.stayput.acceptance.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.StayputInterceptor;
import io.stayput.StayputPartitioner;
import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.Scenario.Shape;
import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.engine.Engine;
import io.stayput.streams.StayputClientSupplier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Resizes an app while it runs.
 *
 * @param moment the step of the last resize at which the next round is written
 */
public record WhileRunning(String moment) implements Procedure {
  /** The app must drain the whole round before it freezes. */
  public static final WhileRunning JUST_BEFORE_THE_CUT = new WhileRunning("Cutting");

  /** The app must hold the whole round back until its release. */
  public static final WhileRunning JUST_AFTER_THE_CUT =
      new WhileRunning("Waiting for the apps to reach the cut");

  /** What a producer needs to follow the layouts in a control topic. */
  public static Map<String, Object> follower(String controlTopic) {
    return Map.of(
        "partitioner.class",
        StayputPartitioner.class.getName(),
        "interceptor.classes",
        StayputInterceptor.class.getName(),
        "stayput.layout",
        "cluster",
        "stayput.control.topic",
        controlTopic);
  }

  /** What an app needs to follow resizes. */
  public static Map<String, Object> supplier(String controlTopic) {
    return Map.of(
        "default.client.supplier",
        StayputClientSupplier.class.getName(),
        "stayput.layout",
        "cluster",
        "stayput.control.topic",
        controlTopic);
  }

  @Override
  public void resize(Run run, List<Shape> shapes, Runnable nextRound) {
    AtomicBoolean written = new AtomicBoolean();
    for (Shape shape : shapes) {
      boolean last = shape.equals(shapes.get(shapes.size() - 1));
      Progress writesOnce =
          (step, total) -> {
            if (last && step.equals(moment) && !written.getAndSet(true)) {
              nextRound.run();
            }
          };
      try (Engine engine =
          Engine.connect(TestCluster.clientConfig(), run.controlTopic(), writesOnce)) {
        engine.resize(
            run.request(shape).withLayout(null).withTimeout(Duration.ofMinutes(2)),
            plan -> assertThat(plan.live()).isTrue());
      }
      run.reached(shape);
      run.app().awaitCaughtUp();
    }
    if (shapes.isEmpty()) {
      nextRound.run();
    } else {
      assertThat(written).as("the resize came to '%s'", moment).isTrue();
    }
  }

  /** Records the layout when it is first asked for. */
  @Override
  public Map<String, Object> producerSettings(String prefix, Layout layout) {
    try (Engine engine =
        Engine.connect(TestCluster.clientConfig(), prefix + ".control", Progress.NONE)) {
      for (String topic : List.of(prefix + ".events", prefix + ".profiles")) {
        if (engine.layout(topic).layout().isEmpty()) {
          engine.recordLayout(topic, layout, List.of(), Hints.NONE, true);
        }
      }
    }
    return follower(prefix + ".control");
  }

  @Override
  public Map<String, Object> appSettings(String prefix, Layout layout) {
    return supplier(prefix + ".control");
  }
}
