package io.stayput.resize.cluster;

import java.time.Duration;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.common.config.TopicConfig;

/** What a topic's config says about how its records are kept. */
public record TopicSettings(
    boolean compacted,
    boolean expires,
    boolean delaysCompaction,
    boolean keepsTimestamps,
    Duration tombstoneLife,
    Duration retention,
    WriteLimits limits) {
  static TopicSettings of(Config config) {
    String policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
    long retention = Long.parseLong(config.get(TopicConfig.RETENTION_MS_CONFIG).value());
    return new TopicSettings(
        policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT),
        policy.contains(TopicConfig.CLEANUP_POLICY_DELETE),
        Long.parseLong(config.get(TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG).value()) > 0,
        config.get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG).value().equals("CreateTime"),
        Duration.ofMillis(
            Long.parseLong(config.get(TopicConfig.DELETE_RETENTION_MS_CONFIG).value())),
        Duration.ofMillis(retention < 0 ? Long.MAX_VALUE : retention),
        WriteLimits.of(config));
  }
}
