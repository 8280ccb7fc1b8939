package io.stayput.resize.engine;

import io.stayput.resize.Hints;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.plan.Application;
import io.stayput.resize.plan.OtherReader;
import io.stayput.resize.plan.Permissions;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;

/** Finds what else the requested topics belong to or are read by, and refuses to harm it. */
record Neighbours(
    Session session,
    ResizeRequest request,
    NavigableMap<String, Group> groups,
    NavigableSet<String> names) {
  void refuseIfInternal(String topic) {
    if (topic.equals(session.control().name())) {
      throw new Refusal(
          "%s is the control topic, which keeps one partition. Check --topic.", topic);
    }
    for (String id : groups.keySet()) {
      if (topic.startsWith(id + "-")
          && Application.find(id, groups, names, Hints.NONE).internalTopics().contains(topic)) {
        throw new Refusal(
            "%s is an internal topic of %s, and follows that app's inputs. Name those with --topic.",
            topic, id);
      }
    }
  }

  List<OtherReader> otherReaders() {
    List<Group> readers =
        groups.values().stream()
            .filter(group -> !request.applications().contains(group.id()))
            .filter(group -> !Collections.disjoint(group.topics(), request.topics()))
            .toList();
    for (Group reader : readers) {
      if (reader.streamsApp()) {
        new Permissions(session.topics(), session.groups()).checkVisible(reader.id());
      }
      NavigableSet<String> internal =
          Application.find(reader.id(), groups, names, Hints.NONE).internalTopics();
      if (new Liveness(session, request).usesSupplier(reader)) {
        throw new Refusal(
            "The Streams app %s reads these topics too, and checks their layouts. Add --application-id %s.",
            reader.id(), reader.id());
      }
      if (!internal.isEmpty()) {
        throw new Refusal(
            "The Streams app %s reads %s too, and the resize would kill it, because it has %s. Add"
                + " --application-id %s, or delete its group if it is retired.",
            reader.id(),
            Names.some(request.topics().stream().filter(reader.topics()::contains).toList()),
            Names.some(internal),
            reader.id());
      }
      if (reader.streamsApp() && !request.moveRecords()) {
        refuseIfCompacted(reader);
      }
    }
    return readers.stream()
        .map(group -> OtherReader.of(group, request.topics(), session.groups(), session.control()))
        .toList();
  }

  /** A source table may have no changelog, and then nothing shows that the app has state. */
  private void refuseIfCompacted(Group reader) {
    session
        .topics()
        .settings(request.topics())
        .forEach(
            (topic, settings) -> {
              if (settings.compacted() && reader.topics().contains(topic)) {
                throw new Refusal(
                    "The Streams app %s reads the compacted topic %s too, perhaps as a table without a"
                        + " changelog, which would lose the moved keys. Add --application-id %s.",
                    reader.id(), topic, reader.id());
              }
            });
  }
}
