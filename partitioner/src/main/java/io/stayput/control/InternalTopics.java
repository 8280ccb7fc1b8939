package io.stayput.control;

import java.util.Collection;
import java.util.regex.Pattern;

/** The names that Kafka Streams gives an app's own topics. */
public final class InternalTopics {
  private static final String CHANGELOG = "-changelog";
  private static final String NAMED_SUBSCRIPTIONS = "-subscription-store" + CHANGELOG;
  private static final String NAMED_RESPONSES = "-subscription-response-topic";
  private static final String NAMED_REGISTRATIONS = "-subscription-registration-topic";
  private static final Pattern UNNAMED_SUBSCRIPTIONS =
      Pattern.compile(".*SUBSCRIPTION-STATE-STORE-\\d+" + CHANGELOG);
  private static final Pattern UNNAMED_RESPONSES =
      Pattern.compile(".*SUBSCRIPTION-RESPONSE-\\d+-topic");
  private static final Pattern UNNAMED_REGISTRATIONS =
      Pattern.compile(".*SUBSCRIPTION-REGISTRATION-\\d+-topic");

  private InternalTopics() {}

  public static String changelog(String application, String store) {
    return application + "-" + store + CHANGELOG;
  }

  public static boolean isChangelog(String topic) {
    return topic.endsWith(CHANGELOG);
  }

  /** The two topics of a foreign-key join count too. */
  public static boolean isRepartition(String topic) {
    return topic.endsWith("-repartition")
        || isResponses(topic)
        || topic.endsWith(NAMED_REGISTRATIONS)
        || UNNAMED_REGISTRATIONS.matcher(topic).matches();
  }

  /** Whether a foreign-key join sends its answers here. */
  public static boolean isResponses(String topic) {
    return topic.endsWith(NAMED_RESPONSES) || UNNAMED_RESPONSES.matcher(topic).matches();
  }

  /**
   * Whether a foreign-key join logs to this topic. An app's own store can be called {@code
   * user-subscription-store} too, but then none of its {@code repartitions} is the join's.
   */
  public static boolean isSubscriptions(String changelog, Collection<String> repartitions) {
    return changelog.endsWith(NAMED_SUBSCRIPTIONS)
        ? repartitions.contains(join(changelog) + NAMED_REGISTRATIONS)
            || repartitions.contains(responsesOf(changelog))
        : UNNAMED_SUBSCRIPTIONS.matcher(changelog).matches();
  }

  /**
   * The topic for the answers of the join that logs here. It exists only if the join has a name.
   */
  public static String responsesOf(String subscriptions) {
    return join(subscriptions) + NAMED_RESPONSES;
  }

  private static String join(String subscriptions) {
    return subscriptions.replaceFirst(NAMED_SUBSCRIPTIONS + "$", "");
  }
}
