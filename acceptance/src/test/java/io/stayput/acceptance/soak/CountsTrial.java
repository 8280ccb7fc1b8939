package io.stayput.acceptance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.CommandRun;
import io.stayput.acceptance.live.Child;
import io.stayput.acceptance.soak.Fault.Victim;
import io.stayput.acceptance.workload.LoadedApp;
import io.stayput.acceptance.workload.Scenario.Shape;
import io.stayput.acceptance.workload.Trait;
import io.stayput.resize.ResizeRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs the counting app through faulty resizes, under the load of three producers. */
final class CountsTrial {
  private CountsTrial() {}

  /** Returns the app's id. */
  static String run(Trial trial, Operator operator) {
    Shape shape = trial.scenario().start();
    try (LoadedApp live = new LoadedApp(shape.partitions(), Patience.ofApp())) {
      trial.scenario().traits().forEach(trait -> live.app().configure(trait.settings));
      CommandRun recorded =
          live.command(
              "layout", "--topic", live.input(), "--set", shape.layout().toString(), "--execute");
      assertThat(recorded.exitCode()).as("%s", recorded).isZero();
      start(live, operator);

      for (Shape next : trial.shapes()) {
        ResizeRequest request =
            live.request(next.partitions())
                .withToLayout(next.layout().equals(shape.layout()) ? null : next.layout());
        operator.resize(request, live.controlTopic(), live.app()::assertAlive);
        live.load().awaitMore(200);
        shape = next;
      }

      operator.stop(Victim.PRODUCER);
      operator.stop(Victim.INSTANCE);
      if (trial.scenario().has(Trait.EXACTLY_ONCE)) {
        live.assertExact();
      } else {
        live.assertExactButForRepeats();
      }
      operator.assertVerified(live.request(shape.partitions()), live.controlTopic());
      return live.id();
    }
  }

  private static void start(LoadedApp live, Operator operator) {
    Map<String, Object> transactional = new HashMap<>(Patience.ofBystander());
    transactional.put("transactional.id", live.id() + "-load");
    live.addProducer(transactional);
    live.addProducer(Patience.ofBystander());
    live.start(1);
    operator.start(Victim.INSTANCE, home -> Child.instance(home, live.app().settings()));
    AtomicInteger lives = new AtomicInteger();
    operator.start(
        Victim.PRODUCER,
        home -> {
          Child producer =
              Child.producer(home, "life" + lives.incrementAndGet(), live, Patience.ofProducer());
          producer.say("stream");
          return producer;
        });
    live.load().awaitMore(1_000);
  }
}
