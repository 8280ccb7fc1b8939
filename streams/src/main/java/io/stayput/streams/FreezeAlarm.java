package io.stayput.streams;

import io.stayput.control.Heartbeat;
import io.stayput.control.Signal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says in the log and in a metric when a resize holds an app still and nothing is finishing it. */
final class FreezeAlarm implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FreezeAlarm.class);
  private static final String GROUP = "stayput-metrics";
  private static final Duration REPEAT = Duration.ofSeconds(30);

  private final Member member;
  private final Metrics metrics;
  private long quietUntil = System.nanoTime();

  FreezeAlarm(Member member, String clientId) {
    this.member = member;
    this.metrics =
        new Metrics(
            new MetricConfig().tags(Map.of("client-id", clientId)),
            new ArrayList<>(List.of(new JmxReporter())),
            Time.SYSTEM,
            new KafkaMetricsContext("stayput"));
    gauge("held", "1 while a resize keeps the app from processing new records", this::isHeld);
    gauge(
        "held-unattended",
        "1 while it does so and no run of 'stayput resize' is alive",
        this::isUnattended);
  }

  private void gauge(String name, String description, BooleanSupplier value) {
    metrics.addMetric(
        metrics.metricName(name, GROUP, description),
        (Gauge<Integer>) (config, now) -> value.getAsBoolean() ? 1 : 0);
  }

  private boolean isHeld() {
    Signal resize = member.resizeIn(member.follower().view());
    return resize.isFrozen() || !resize.cut().isEmpty();
  }

  private boolean isUnattended() {
    return isHeld() && member.follower().toolSilence().compareTo(Heartbeat.PATIENCE) > 0;
  }

  void check() {
    if (isUnattended() && System.nanoTime() - quietUntil >= 0) {
      quietUntil = System.nanoTime() + REPEAT.toNanos();
      LOG.error(
          "A resize keeps this app from processing, and 'stayput resize' has been silent for {} s."
              + " 'stayput status' shows the command that finishes it.",
          member.follower().toolSilence().toSeconds());
    }
  }

  /** The consumer's metrics and these. */
  Map<Object, Object> beside(Map<?, ?> consumerMetrics) {
    Map<Object, Object> all = new HashMap<>(consumerMetrics);
    metrics
        .metrics()
        .forEach(
            (name, metric) -> {
              if (name.group().equals(GROUP)) {
                all.put(name, metric);
              }
            });
    return all;
  }

  @Override
  public void close() {
    metrics.close();
  }
}
