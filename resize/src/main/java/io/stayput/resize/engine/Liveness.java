package io.stayput.resize.engine;

import io.stayput.control.Lease;
import io.stayput.control.MemberReport;
import io.stayput.control.RecordedLayout;
import io.stayput.keys.KeyReader;
import io.stayput.placement.FieldPlacement;
import io.stayput.placement.Layout;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.plan.Application;
import io.stayput.resize.plan.Scope;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Tells whether a resize can be made under load, from who follows the control topic. */
final class Liveness {
  private static final Duration JOINING = Duration.ofSeconds(30);

  private final Session session;
  private final ResizeRequest request;
  private final ControlLog control;

  Liveness(Session session, ResizeRequest request) {
    this.session = session;
    this.request = request;
    this.control = session.control();
  }

  /** The clients whose lease is in force, and that have written one of the topics. */
  static List<Lease> writersOf(ControlLog control, Collection<String> topics) {
    return control
        .leases()
        .filter(
            lease ->
                lease.age().compareTo(lease.duration()) < 0
                    && !Collections.disjoint(lease.topics(), topics))
        .toList();
  }

  /** Refuses apps that run but cannot follow a resize. */
  boolean isLive(List<Application> apps) {
    if (apps.isEmpty()) {
      return !request.moveRecords() && !writersOf(control, request.topics()).isEmpty();
    }
    List<Group> running = apps.stream().map(Application::group).filter(Group::running).toList();
    for (Group app : running) {
      String obstacle = obstacle(app, running.size() < apps.size());
      if (obstacle != null) {
        throw new Refusal(
            "%s is running, and cannot be resized live: %s. Stop the writers of %s, let the app catch"
                + " up, stop it, and run this command again. An instance counts as running until its"
                + " session.timeout.ms has passed (45 s by default).",
            app.id(), obstacle, Names.some(request.topics()));
      }
    }
    return !running.isEmpty();
  }

  private @Nullable String obstacle(Group app, boolean othersStopped) {
    if (app.streamsProtocol()) {
      return "group.protocol=streams takes no custom assignor";
    }
    List<String> strangers = strangers(app.id());
    // A thread that has only just joined reports once it has opened its tasks.
    long deadline = System.nanoTime() + JOINING.toNanos();
    while (!strangers.isEmpty() && isServed(app.id()) && System.nanoTime() - deadline < 0) {
      control.awaitNews(Duration.ofMillis(100));
      strangers = strangers(app.id());
    }
    if (!strangers.isEmpty()) {
      return "it does not use StayputClientSupplier with control topic "
          + control.name()
          + " ("
          + Names.some(strangers)
          + ")";
    }

    if (request.moveRecords()) {
      return "--move-records needs a topic that nothing writes";
    }
    return othersStopped ? "another of the apps is stopped, and cannot catch up" : null;
  }

  /** The app's threads that have never reported. */
  private List<String> strangers(String application) {
    Map<String, String> members = new TreeMap<>(session.groups().members(application));
    members.keySet().removeIf(member -> control.get(MemberReport.key(member)).isPresent());
    return List.copyOf(members.values());
  }

  private Stream<MemberReport> reports(String application) {
    return session.groups().members(application).keySet().stream()
        .flatMap(member -> control.get(MemberReport.key(member)).stream())
        .map(MemberReport::of);
  }

  private boolean isServed(String application) {
    return control.leases().anyMatch(lease -> lease.applications().contains(application));
  }

  boolean usesSupplier(Group group) {
    return group.running()
        && !group.streamsProtocol()
        && isServed(group.id())
        && reports(group.id()).findAny().isPresent();
  }

  /** The layouts that the running apps have in their own config, by topic. */
  Map<String, Layout> configured() {
    Map<String, Layout> layouts = new TreeMap<>();
    request.applications().stream()
        .flatMap(this::reports)
        .flatMap(report -> report.configured().entrySet().stream())
        .forEach(
            entry -> {
              Layout layout = Layout.parse(entry.getValue());
              Layout other = layouts.put(entry.getKey(), layout);
              if (other != null && !other.equals(layout)) {
                throw new Refusal(
                    "The apps' instances give %s two layouts, '%s' and '%s'. Give them all the same.",
                    entry.getKey(), other, layout);
              }
            });
    return layouts;
  }

  /** The resize pins each topic to its layout before, which must be the one in use. */
  void checkLayoutsAreFollowed(Scope scope, Map<String, Layout> configured) {
    for (String name :
        Stream.concat(scope.inputs().stream(), scope.repartitions().stream()).toList()) {
      Topic topic = session.topics().describe(name);
      Layout from = scope.changeOf(topic.name()).fromLayout();
      Layout own = configured.get(topic.name());
      if (own != null && !own.equals(from.withoutPartitions())) {
        throw new Refusal(
            "The app's config places %s by '%s', not by '%s'. Give that with %s, or resize with the app stopped.",
            topic.name(),
            own,
            from.withoutPartitions(),
            scope.inputs().contains(topic.name()) ? "--layout" : "--internal-layout");
      }
      Layout followed =
          control
              .layout(topic)
              .orElse(
                  own != null
                      ? from
                      : RecordedLayout.KAFKA_DEFAULT.withPartitions(topic.partitions()));
      if (!from.equals(followed)
          && !(RecordedLayout.placesLikeKafka(from)
              && RecordedLayout.placesLikeKafka(followed)
              && from.partitions().equals(followed.partitions()))) {
        throw new Refusal(
            "Producers that follow the cluster place %s by '%s', not by '%s'. Leave out --layout, and use --to-layout to change it.",
            topic.name(), followed, from);
      }
    }
  }

  /** Refuses a layout that would stop a running app at its first record. */
  void checkAppsDecodeKeys(Scope scope) {
    boolean byFields =
        Stream.of(scope.layout(), scope.internalLayout())
            .anyMatch(change -> change.route().to() instanceof FieldPlacement);
    for (String app : byFields ? scope.applications() : List.<String>of()) {
      if (!reports(app).allMatch(MemberReport::decodesKeys)) {
        throw new Refusal(
            "%s cannot place by '%s', because an instance has no %s. Set it, restart the instances, and run this command again.",
            app, scope.layout().to(), KeyReader.DESERIALIZER);
      }
    }
  }

  /** Refuses an input that has been written since it ended at {@code ends}, but by no follower. */
  void checkWritersFollow(Map<TopicPartition, Long> ends) {
    Map<TopicPartition, Long> now = session.topics().endOffsets(request.topics());
    control.refresh();
    now.forEach(
        (partition, end) -> {
          if (!end.equals(ends.get(partition))
              && writersOf(control, List.of(partition.topic())).isEmpty()) {
            throw new Refusal(
                "%s is being written by a producer that does not follow the cluster's layouts, and would"
                    + " misplace records once the topic grows. Give it stayput.layout=cluster, or stop it."
                    + " If it has the same consistent layout in its own config, add --producer-wait.",
                partition.topic());
          }
        });
  }
}
