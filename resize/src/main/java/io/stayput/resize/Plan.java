package io.stayput.resize;

import java.util.List;

/**
 * What a resize would do, read from the real data.
 *
 * @param from the layout before, with its partition count
 * @param to the layout after, with its partition count
 * @param live whether the apps and producers go on running
 * @param duties what the operator must see to
 * @param notes consequences to know about
 */
public record Plan(
    String from,
    String to,
    boolean live,
    List<String> applications,
    List<Growth> topics,
    List<StoreMove> stores,
    Movement total,
    List<String> duties,
    List<String> notes) {
  /** A topic with the partitions that it has, and that it will have. */
  public record Growth(String topic, String role, int from, int to) {}
}
