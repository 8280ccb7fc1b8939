package io.stayput.resize.plan;

import io.stayput.control.InternalTopics;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.Groups;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.Topics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Refuses a resize that would run into a missing ACL halfway. */
public final class Permissions {
  private final Topics topics;
  private final Groups groups;
  private final List<String> missing = new ArrayList<>();

  public Permissions(Topics topics, Groups groups) {
    this.topics = topics;
    this.groups = groups;
  }

  /**
   * The cluster hides topics that may not be described, and a hidden store would be left behind.
   */
  public void checkVisible(String application) {
    try {
      topics.find(List.of(InternalTopics.changelog(application, "any")));
    } catch (TopicAuthorizationException e) {
      throw new TopicAuthorizationException(
          "Describe on the topics prefixed " + application + "-, to find all of its stores.");
    }
  }

  /** It also hides a group's offsets for such topics, and so the other input of a join. */
  private void checkInputsVisible(Application app) {
    try {
      topics.find(
          app.topology().isEmpty()
              ? List.of("any-topic-that-" + app.id() + "-reads")
              : app.topology().stream()
                  .flatMap(part -> part.sources().stream())
                  .distinct()
                  .toList());
    } catch (TopicAuthorizationException e) {
      throw app.topology().isEmpty()
          ? new TopicAuthorizationException(
              "Describe on all topics, to find every input of "
                  + app.id()
                  + ". --topology can name them instead.")
          : e;
    }
  }

  public void check(
      Scope scope, Collection<Application> apps, ControlLog control, boolean externalGrow) {
    apps.forEach(this::checkInputsVisible);
    for (Topic topic : topics.describe(scope.resizedTopics()).values()) {
      if (topic.partitions() < scope.layout().toCount()
          && !(externalGrow && scope.inputs().contains(topic.name()))) {
        need(topic, AclOperation.ALTER);
      }
    }
    Set<String> read = new TreeSet<>(scope.inputs());
    scope.sources().values().forEach(read::addAll);
    topics.describe(read).values().forEach(topic -> need(topic, AclOperation.READ));
    Set<String> written =
        scope.stores().stream().map(Scope.Store::topic).collect(Collectors.toSet());
    if (control.exists()) {
      written.add(control.name());
    }
    for (Topic topic : topics.describe(written).values()) {
      need(topic, AclOperation.READ);
      need(topic, AclOperation.WRITE);
      need(topic, AclOperation.DESCRIBE_CONFIGS);
    }
    apps.stream()
        .filter(app -> !groups.mayCommit(app.group()))
        .forEach(app -> missing.add("READ on group " + app.id()));
    if (!missing.isEmpty()) {
      throw new Refusal(
          "Permissions are missing: %s. docs/resize.md lists the ACLs to grant.",
          String.join(", ", missing));
    }
  }

  private void need(Topic topic, AclOperation operation) {
    if (topic.rights() != null && !topic.rights().contains(operation)) {
      missing.add(operation + " on topic " + topic.name());
    }
  }
}
