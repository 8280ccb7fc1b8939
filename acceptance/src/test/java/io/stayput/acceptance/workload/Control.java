package io.stayput.acceptance.workload;

/** The input of every scenario, and its one run that restarts but is never resized. */
public final class Control {
  public static final Workload WORKLOAD = new Workload(20_270_102, 3);

  private static Outcome outcome;

  private Control() {}

  /** Runs on first use. Results do not depend on an app's traits, so the plainest serves all. */
  public static synchronized Outcome outcome() {
    if (outcome == null) {
      Scenario restarts = Scenario.from("murmur2", 2).then().then();
      outcome = Run.of(restarts, WORKLOAD, new WhileStopped((run, shape) -> {}));
    }
    return outcome;
  }
}
