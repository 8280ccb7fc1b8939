package io.stayput;

import static io.stayput.Settings.LAYOUT;
import static io.stayput.Settings.TOPIC_LAYOUT_PREFIX;

import io.stayput.placement.Layout;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * The {@code stayput.layout} settings of a client: which layout covers which topic. Immutable and
 * thread-safe.
 */
public final class LayoutConfig {
  private static final Layout KAFKA_DEFAULT = Layout.parse("murmur2");
  private static final Pattern TOPIC_OR_PREFIX = Pattern.compile("[a-zA-Z0-9._-]{1,249}\\*?");
  private static final String EXAMPLE = "Example: stayput.layout.orders=slots adopt=murmur2:12";

  /** By topic name or {@code prefix*}. The catch-all is the empty prefix. */
  private final Map<String, Layout> layouts;

  private LayoutConfig(Map<String, Layout> layouts) {
    this.layouts = Map.copyOf(layouts);
  }

  /**
   * Reads the layouts in a client's settings, and ignores what is not meant for Stayput.
   *
   * @throws ConfigException if there is no layout, or a setting is invalid or misspelt
   */
  public static LayoutConfig of(Map<String, ?> settings) {
    Map<String, Layout> layouts = new HashMap<>();
    for (String name : settings.keySet()) {
      if (Settings.isMeantForStayput(name)) {
        // Kafka reports a setting as unused unless it is read through get().
        layouts.put(topicsOf(name), parse(name, settings.get(name)));
      }
    }
    if (layouts.isEmpty()) {
      throw new ConfigException(
          "Stayput has no layout. Add a line for each topic.\n"
              + "  A new topic:        stayput.layout.TOPIC=slots\n"
              + "  An existing topic:  stayput.layout.TOPIC=slots adopt=murmur2:COUNT\n"
              + "COUNT is its partition count today. Without adopt, most of its keys would move.");
    }
    return new LayoutConfig(layouts);
  }

  /**
   * Returns the topic's own layout, or else that of its longest {@code prefix*}, or else the
   * catch-all, or else Kafka's own {@code murmur2}.
   */
  public Layout layoutOf(String topic) {
    Layout layout = layouts.get(topic);
    for (int length = topic.length(); layout == null && length >= 0; length--) {
      layout = layouts.get(topic.substring(0, length) + "*");
    }
    return layout == null ? KAFKA_DEFAULT : layout;
  }

  private static String topicsOf(String name) {
    if (name.equals(LAYOUT)) {
      return "*";
    }
    if (!name.startsWith(TOPIC_LAYOUT_PREFIX)) {
      String known = String.join(", ", Settings.DEFINITION.names());
      throw refusal(name, "No such setting; Stayput has " + known + ". " + EXAMPLE);
    }
    String topics = name.substring(TOPIC_LAYOUT_PREFIX.length());
    if (!TOPIC_OR_PREFIX.matcher(topics).matches()) {
      throw refusal(
          name,
          String.format(
              "'%s' is neither a topic name nor the start of one followed by *. To cover all"
                  + " topics, set %s. %s",
              topics, LAYOUT, EXAMPLE));
    }
    return topics;
  }

  private static Layout parse(String name, @Nullable Object value) {
    String text = value == null ? "" : value.toString().strip();
    if (text.equals("cluster")) {
      throw refusal(
          name, "This version cannot follow layouts recorded in the cluster. Name one. " + EXAMPLE);
    }
    Layout layout;
    try {
      layout = Layout.parse(text);
    } catch (IllegalArgumentException e) {
      throw refusal(name, String.valueOf(e.getMessage()));
    }
    if (name.equals(LAYOUT) && layout.isAdopted()) {
      throw refusal(
          name, "adopt describes one topic, but this setting covers all. Name it. " + EXAMPLE);
    }
    return layout;
  }

  private static ConfigException refusal(String name, String cause) {
    return new ConfigException(name + ": " + cause);
  }
}
