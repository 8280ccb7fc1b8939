package io.stayput;

import static io.stayput.Settings.LAYOUT;
import static io.stayput.Settings.TOPIC_LAYOUT_PREFIX;
import static java.util.Objects.requireNonNull;

import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * The {@code stayput.layout} settings of a client: which layout covers which topic. Immutable and
 * thread-safe.
 */
public final class LayoutConfig {

  private static final Pattern TOPIC_OR_PREFIX = Pattern.compile("[a-zA-Z0-9._-]{1,249}\\*?");
  private static final String EXAMPLE = "Example: stayput.layout.orders=slots adopt=murmur2:12";

  /** By topic name or {@code prefix*}. The catch-all is the empty prefix, and empty is cluster. */
  private final Map<String, Optional<Layout>> layouts;

  private final List<Map.Entry<String, Optional<Layout>>> longestPrefixFirst;
  private final Map<String, Object> options;

  private LayoutConfig(Map<String, Optional<Layout>> layouts, Map<String, Object> options) {
    this.layouts = Map.copyOf(layouts);
    this.longestPrefixFirst =
        this.layouts.entrySet().stream()
            .filter(entry -> entry.getKey().endsWith("*"))
            .sorted(Comparator.comparingInt(entry -> -entry.getKey().length()))
            .collect(Collectors.toUnmodifiableList());
    this.options = Settings.DEFINITION.parse(options);
  }

  /**
   * Reads the layouts in a client's settings, and ignores what is not meant for Stayput.
   *
   * @throws ConfigException if there is no layout, or a setting is invalid or misspelt
   */
  public static LayoutConfig of(Map<String, ?> settings) {
    Map<String, Optional<Layout>> layouts = new HashMap<>();
    Map<String, Object> options = new HashMap<>();
    for (String name : settings.keySet()) {
      if (name.equals(Settings.CONTROL_TOPIC) || name.equals(Settings.LEASE)) {
        options.put(name, settings.get(name));
      } else if (Settings.isMeantForStayput(name) && !Settings.isForKeyReader(name)) {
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
    return new LayoutConfig(layouts, options);
  }

  /**
   * Returns the topic's own layout, or else that of its longest {@code prefix*}, or else the
   * catch-all, or else Kafka's own {@code murmur2}. That is also the answer for a topic that {@link
   * #followsCluster(String) follows the cluster}, and holds until one is recorded.
   */
  public Layout layoutOf(String topic) {
    return setting(topic).orElse(RecordedLayout.KAFKA_DEFAULT);
  }

  /** Returns whether the setting that covers the topic is {@code cluster}. */
  public boolean followsCluster(String topic) {
    return setting(topic).isEmpty();
  }

  /** Returns whether any setting is {@code cluster}. */
  public boolean followsCluster() {
    return layouts.containsValue(Optional.empty());
  }

  /** Returns {@code stayput.control.topic}. */
  public String controlTopic() {
    return String.valueOf(options.get(Settings.CONTROL_TOPIC));
  }

  /** Returns {@code stayput.lease.ms}. */
  public Duration lease() {
    return Duration.ofMillis((Integer) requireNonNull(options.get(Settings.LEASE)));
  }

  private Optional<Layout> setting(String topic) {
    if (layouts.containsKey(topic)) {
      return layouts.get(topic);
    }
    for (Map.Entry<String, Optional<Layout>> prefix : longestPrefixFirst) {
      if (topic.regionMatches(0, prefix.getKey(), 0, prefix.getKey().length() - 1)) {
        return prefix.getValue();
      }
    }
    return Optional.of(RecordedLayout.KAFKA_DEFAULT);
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

  private static Optional<Layout> parse(String name, @Nullable Object value) {
    String text = value == null ? "" : value.toString().strip();
    if (text.equalsIgnoreCase(Settings.CLUSTER)) {
      return Optional.empty();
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
    return Optional.of(layout);
  }

  private static ConfigException refusal(String name, String cause) {
    return new ConfigException(name + ": " + cause);
  }
}
