package io.stayput.resize;

import java.util.List;

/**
 * What the cluster records about a topic.
 *
 * @param layout empty if none is recorded, so that Kafka's own placement holds
 * @param partitions how many the topic has, used or not
 * @param producers the clients that follow the cluster's layouts and have written this topic
 * @param cut where the last resize took effect in each partition; empty if there was none
 * @param alongWith the internal topics whose layout was recorded with this one
 */
public record TopicLayout(
    String topic,
    String layout,
    int partitions,
    List<String> producers,
    List<Long> cut,
    List<String> alongWith) {}
