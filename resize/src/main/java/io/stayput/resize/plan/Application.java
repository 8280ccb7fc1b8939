package io.stayput.resize.plan;

import static io.stayput.control.InternalTopics.changelog;
import static io.stayput.control.InternalTopics.isChangelog;
import static io.stayput.control.InternalTopics.isRepartition;

import io.stayput.resize.Hints;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.Group;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A Streams app's topics.
 *
 * @param inputs the topics that it reads and does not own
 * @param lookalikes internal topics that start with its id but are not its own
 * @param omitted the lookalikes that nothing but the topology rules out
 * @param topology empty unless the user gave it
 */
public record Application(
    Group group,
    NavigableSet<String> inputs,
    NavigableSet<String> repartitions,
    NavigableSet<String> changelogs,
    NavigableSet<String> lookalikes,
    NavigableSet<String> omitted,
    List<Subtopology> topology) {
  /** Streams puts a name that it has made up straight after the application id. */
  static final Pattern GENERATED =
      Pattern.compile("(.+?)-(?:KSTREAM|KTABLE|COGROUPKSTREAM)-[A-Z-]+-\\d{10}-.+");

  /** Finds the app among the cluster's groups and topics. */
  public static Application find(
      String id, Map<String, Group> groups, NavigableSet<String> topics, Hints hints) {
    Group group = groups.get(id);
    if (group == null) {
      throw new Refusal(
          "There is no app %s in this cluster. Check --application-id. If its offsets have expired,"
              + " run it until it has caught up.",
          id);
    }
    String description = hints.topologies().get(id);
    List<Subtopology> topology =
        description == null ? List.of() : Subtopology.parse(id, description, topics);
    Set<String> sources = new TreeSet<>(description == null ? group.topics() : Set.of());
    Set<String> described = new HashSet<>();
    for (Subtopology part : topology) {
      sources.addAll(part.sources());
      described.addAll(part.sources());
      part.stores().keySet().forEach(store -> described.add(changelog(id, store)));
    }

    Application app =
        new Application(
            group,
            new TreeSet<>(),
            new TreeSet<>(),
            new TreeSet<>(),
            new TreeSet<>(),
            new TreeSet<>(),
            topology);
    Set<String> prefixed = topics.subSet(id + "-", id + "-" + Character.MAX_VALUE);
    Set<String> otherApps = longerIds(id, prefixed);
    for (String topic : prefixed) {
      if (isChangelog(topic) || isRepartition(topic)) {
        boolean named = owns(group, topic, groups, otherApps);
        boolean disowned = hints.disowns(topic);
        boolean own =
            description == null
                ? named && (!disowned || group.topics().contains(topic))
                : described.contains(topic);
        if (own && disowned) {
          throw new Refusal(
              "--keep-topic covers %s, which %s uses. Leave that topic out.", topic, id);
        }
        if (!own && named && !disowned && !hints.keptTopics().contains(topic)) {
          app.omitted.add(topic);
        }
        (!own ? app.lookalikes : isChangelog(topic) ? app.changelogs : app.repartitions).add(topic);
      }
    }
    sources.stream()
        .filter(topics::contains)
        .filter(topic -> !app.repartitions.contains(topic))
        .forEach(app.inputs::add);
    return app;
  }

  /** The apps that their topics' names give away, even after their groups have expired. */
  private static Set<String> longerIds(String id, Set<String> topics) {
    return topics.stream()
        .map(GENERATED::matcher)
        .filter(Matcher::matches)
        .map(name -> name.group(1))
        .filter(other -> other.length() > id.length())
        .collect(Collectors.toSet());
  }

  /** The topics of orders-v2 start with "orders-" too, so the app with the longest id wins. */
  private static boolean owns(
      Group group, String topic, Map<String, Group> groups, Set<String> otherApps) {
    if (isRepartition(topic) && group.topics().contains(topic)) {
      return true;
    }
    return otherApps.stream().noneMatch(other -> topic.startsWith(other + "-"))
        && groups.values().stream()
            .noneMatch(
                other ->
                    other.id().length() > group.id().length()
                        && topic.startsWith(other.id() + "-")
                        // A group that has not committed yet may be a Streams app too.
                        && (other.streamsApp()
                            || other.topics().isEmpty()
                            || other.topics().contains(topic)));
  }

  public String id() {
    return group.id();
  }

  public NavigableSet<String> internalTopics() {
    NavigableSet<String> internal = new TreeSet<>(repartitions);
    internal.addAll(changelogs);
    return internal;
  }

  /** The kind that the user gave for a changelog, by its name or by its store's. */
  public @Nullable String declaredKind(String changelog, Hints hints) {
    return hints.storeKinds().entrySet().stream()
        .filter(hint -> names(hint.getKey(), changelog))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  boolean names(String store, String changelog) {
    return changelog.equals(store) || changelog.equals(changelog(id(), store));
  }
}
