package io.stayput.resize.plan;

import io.stayput.control.RecordedLayout;
import io.stayput.keys.KeyReader;
import io.stayput.placement.FieldPlacement;
import io.stayput.placement.Layout;
import io.stayput.resize.cluster.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What the operator must do and know about a resize, in sentences. */
public final class Advice {
  private final Scope scope;
  private final boolean live;
  private final boolean loose;
  private final int physicalCount;

  /** {@code physicalCount} is how many partitions the inputs will have. */
  public Advice(Scope scope, boolean live, boolean loose, int physicalCount) {
    this.loose = loose;
    this.scope = scope;
    this.live = live;
    this.physicalCount = physicalCount;
  }

  /** What must hold while the resize runs. */
  public List<String> during() {
    String inputs = String.join(", ", scope.inputs());
    if (loose) {
      return List.of(
          "Every writer of "
              + inputs
              + " must place keys by '"
              + scope.layout().toLayout().withoutPartitions()
              + "', and notice the new count within --producer-wait.");
    }
    if (live) {
      return List.of(
          "Every writer of "
              + inputs
              + " must follow stayput.layout=cluster. Stop any other first.");
    }
    if (!scope.sources().isEmpty()) {
      return List.of(
          "Keep "
              + String.join(", ", scope.applications())
              + " and every writer of "
              + inputs
              + " stopped until the resize has finished, after a failure too.");
    }
    return scope.stores().isEmpty()
        ? List.of()
        : List.of("Keep every writer of " + inputs + " stopped until the resize has finished.");
  }

  /** What must hold from then on. */
  public List<String> afterwards() {
    List<String> duties = new ArrayList<>();
    if (!live) {
      scope
          .inputs()
          .forEach(
              input ->
                  duties.add(placementDuty("Every writer of " + input, input, scope.layout())));
      scope
          .sources()
          .forEach(
              (app, sources) -> {
                if (!Collections.disjoint(sources, scope.repartitions())) {
                  duties.add(placementDuty("The app " + app, app + "-*", scope.internalLayout()));
                }
              });
      if (!scope.sources().isEmpty()) {
        duties.add(
            "Restart the writers, so that they see the new count. Start the app within its changelogs'"
                + " delete.retention.ms (a day by default), or else wipe its local state first.");
      }
    }
    if (scope.layout().route().to() instanceof FieldPlacement) {
      duties.add(
          "The apps, and writers that have only a key's bytes, must have "
              + KeyReader.DESERIALIZER
              + (live ? " before the cut." : "."));
    }
    duties.add(
        "Wherever these topics are declared (Terraform, Strimzi), set their partitions to "
            + physicalCount
            + ". Terraform deletes and recreates a topic whose declared count is too low.");
    return duties;
  }

  private String placementDuty(String who, String topics, Change change) {
    Layout to =
        change.toCount() == physicalCount
            ? change.toLayout().withoutPartitions()
            : change.toLayout();
    return to.toString().equals("murmur2")
        ? who + " must place keys by murmur2, as Kafka's Java client does by default."
        : who
            + " must use partitioner.class=io.stayput.StayputPartitioner with stayput.layout."
            + topics
            + "="
            + to;
  }

  /** The way forward when a new {@code key=} does not suit the repartition topics. */
  public static String keepingInternalLayout(Scope scope) {
    return "If the repartition topics have other keys than the inputs, and none is joined with them,"
        + " let them keep their layout with --internal-layout '"
        + scope.internalLayout().fromLayout().withoutPartitions()
        + "'.";
  }

  /** Consequences for the apps and for the other groups that read the inputs. */
  public List<String> notes(List<Application> apps, List<OtherReader> readers) {
    List<String> notes = new ArrayList<>();
    if (live && !apps.isEmpty()) {
      notes.add(
          "The figures leave out what running apps have cached since their last commit. That moves too.");
    }
    if (loose) {
      notes.add(
          "There is no sharp cut. A moved key's records wait until --producer-wait has passed, two producers'"
              + " writes to one key can swap meanwhile, and --abort ends once the topic has grown.");
    }
    if (!live
        && !apps.isEmpty()
        && scope.layout().toLayout().withoutPartitions().equals(RecordedLayout.KAFKA_DEFAULT)) {
      notes.add(
          "State will lie where murmur2 puts it. If the writers have a layout with adopt=, give that with"
              + " --layout: until the topic grows, their records look the same.");
    }
    for (String input : scope.inputs()) {
      notes.add(
          scope.topics(Scope.Role.RECORDS).contains(input)
              ? "Other readers of "
                  + input
                  + ", global tables included, will see each moved key written again in its"
                  + " new partition and deleted in its old one, in either order. Rebuild those that would act on the delete."
              : "The records in "
                  + input
                  + " stay where they are: a replay from the start sees a moved key in two partitions.");
    }
    if (scope.layout().toLayout().key().isPresent() && !apps.isEmpty()) {
      notes.add(
          "Stores still tell keys apart by their bytes: key= brings a key's versions to one task, but does not merge their state.");
    }
    if (scope.internalLayout().toLayout().key().isPresent() && !scope.repartitions().isEmpty()) {
      notes.add(
          "A repartition topic that is empty and has no store cannot be checked against key=. "
              + keepingInternalLayout(scope));
    }
    for (Application app : apps) {
      if (!app.lookalikes().isEmpty()) {
        notes.add(
            "Not part of " + app.id() + ", and left alone: " + Names.some(app.lookalikes()) + ".");
      }
      if (app.topology().isEmpty()) {
        notes.add(
            "A store of "
                + app.id()
                + " without a changelog cannot move, and only --topology can show one.");
      }
    }
    if (!scope.repartitions().isEmpty()) {
      notes.add(
          "If the app's code fixes the count of a repartition topic above, change it there too, or add --keep-topic.");
    }
    for (OtherReader reader : readers) {
      String group = "Group " + reader.group().id();
      if (!reader.wrapped() || !live) {
        notes.add(
            group
                + " may read a moved key's newer records before its older ones"
                + (live
                    ? ", unless its consumers use StayputConsumer.wrap."
                    : ", if it lags or its producers are running."));
      }
      if (reader.unprotected() != null && scope.layout().toCount() > scope.layout().fromCount()) {
        notes.add(
            group
                + " cannot be given offsets for the new partitions, because "
                + reader.unprotected()
                + ". With auto.offset.reset=latest it skips their first records.");
      }
    }
    return notes;
  }
}
