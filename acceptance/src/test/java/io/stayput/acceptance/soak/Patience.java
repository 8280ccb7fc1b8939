package io.stayput.acceptance.soak;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Time-outs so short that a fault of a few seconds outlasts some of them. */
final class Patience {
  static final Duration LONGEST_FAULT = Duration.ofSeconds(15);
  static final Duration SESSION = Duration.ofSeconds(9);

  private static final Map<String, Object> ANY_CLIENT =
      Map.of(
          "stayput.lease.ms",
          5_000,
          "request.timeout.ms",
          5_000,
          "socket.connection.setup.timeout.ms",
          3_000);

  private Patience() {}

  /** For a producer that is never a victim, and whose every send must land. */
  static Map<String, Object> ofBystander() {
    return ANY_CLIENT;
  }

  static Map<String, Object> ofProducer() {
    Map<String, Object> settings = new HashMap<>(ANY_CLIENT);
    settings.put("delivery.timeout.ms", 12_000);
    settings.put("max.block.ms", 8_000);
    return settings;
  }

  static Map<String, Object> ofApp() {
    Map<String, Object> settings = new HashMap<>(ANY_CLIENT);
    settings.put("main.consumer.session.timeout.ms", (int) SESSION.toMillis());
    settings.put("main.consumer.heartbeat.interval.ms", 500);
    settings.put("producer.transaction.timeout.ms", 15_000);
    settings.put("producer.delivery.timeout.ms", 15_000);
    settings.put("commit.interval.ms", 1_000);
    return settings;
  }
}
