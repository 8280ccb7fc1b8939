package io.stayput.resize.plan;

import io.stayput.control.InternalTopics;
import io.stayput.resize.Hints;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Asks where it is in doubt whether a topic is an app's own. Kafka records that nowhere. */
public record Ownership(Topics topics, Scope scope, Hints hints) {
  private static final Pattern VERSION = Pattern.compile("(?i)v?\\d+(\\.\\d+)*");

  /** Groups expire after a week by default, so a retired app has been silent for much longer. */
  private static final Duration DORMANT = Duration.ofDays(1);

  public void check(Application app) {
    if (app.topology().isEmpty()) {
      refuseRetiredApps(app);
    } else {
      refuseOmitted(app);
    }
  }

  /** A topic with another count than the inputs cannot be in their tasks. */
  private void refuseOmitted(Application app) {
    int used = scope.layout().fromCount();
    int present = topics.describe(scope.inputs().get(0)).partitions();
    List<String> omitted =
        topics.describe(app.omitted()).values().stream()
            .filter(topic -> topic.partitions() >= used && topic.partitions() <= present)
            .map(Topic::name)
            .toList();
    if (!omitted.isEmpty()) {
      throw new Refusal(
          "The topology given for %s omits %s, which would be left behind. Give the topology of the"
              + " app as it is deployed. If the app does not use such a topic, add --keep-topic for it.",
          app.id(), Names.some(omitted));
    }
  }

  /**
   * The store "counts" of a retired orders-v2 has the changelog of a store "v2-counts" of orders.
   */
  private void refuseRetiredApps(Application app) {
    List<String> ambiguous =
        scope.topics(Scope.Role.CHANGELOG).stream()
            .filter(topic -> app.changelogs().contains(topic) && mayBeAnothers(app, topic))
            .toList();
    Set<String> doubtful = new TreeSet<>(dormant(app, ambiguous));
    ambiguous.stream()
        .filter(topic -> VERSION.matcher(firstWord(app, topic)).matches())
        .forEach(doubtful::add);
    if (!doubtful.isEmpty()) {
      String other = app.id() + "-" + firstWord(app, doubtful.iterator().next());
      throw new Refusal(
          "%s may belong to a retired app, such as %s, and not to %s: the name has a version in it,"
              + " or nothing has been written there for a day. If so, add --keep-topic '%2$s-*'."
              + " If not, show it with --topology FILE, the output of Topology.describe().",
          Names.some(doubtful), other, app.id());
    }
  }

  private static boolean mayBeAnothers(Application app, String changelog) {
    String word = firstWord(app, changelog);
    String other = app.id() + "-" + word + "-";
    return !changelog.equals(InternalTopics.changelog(app.id(), word))
        && !Application.GENERATED.matcher(changelog).matches()
        && app.repartitions().stream()
            .noneMatch(topic -> topic.startsWith(other) && app.group().topics().contains(topic));
  }

  private static String firstWord(Application app, String topic) {
    return topic.substring(app.id().length() + 1).split("-", 2)[0];
  }

  /** Those that were written once, but not in the last day of even the app's quietest input. */
  private Set<String> dormant(Application app, List<String> changelogs) {
    Map<String, Long> times = new HashMap<>();
    app.group()
        .offsets()
        .forEach(
            (partition, commit) ->
                times.merge(partition.topic(), Group.streamTime(commit).orElse(-1), Math::max));
    times.keySet().retainAll(app.inputs());
    long quietest = times.values().stream().filter(time -> time >= 0).min(Long::compare).orElse(0L);
    long since = Math.min(quietest, System.currentTimeMillis()) - DORMANT.toMillis();
    return since < 0 ? Set.of() : topics.silentSince(changelogs, since);
  }
}
