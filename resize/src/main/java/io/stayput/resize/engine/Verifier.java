package io.stayput.resize.engine;

import static java.util.Objects.requireNonNull;

import io.stayput.control.Cut;
import io.stayput.control.RecordedLayout;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.Hints;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.Verification;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.cluster.LogReader;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.TopicSettings;
import io.stayput.resize.plan.Application;
import io.stayput.resize.plan.Findings;
import io.stayput.resize.plan.Permissions;
import io.stayput.resize.state.Reading;
import io.stayput.resize.state.Route;
import io.stayput.resize.state.StoreReader;
import io.stayput.resize.state.StoreSpec;
import io.stayput.resize.state.StoreState;
import io.stayput.resize.store.KeyReading;
import io.stayput.resize.store.StoreKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Proves that each key lies in its owner's partition only. It changes nothing. */
final class Verifier {

  private final Session session;
  private final @Nullable Layout given;
  private final Hints hints;
  private final Progress progress;
  private final Optional<Journal> last;

  Verifier(Session session, @Nullable Layout given, Hints hints, Progress progress) {
    this.session = session;
    this.given = given;
    this.hints = hints;
    this.progress = progress;
    this.last = Journal.read(session.control());
  }

  Verification verify(List<String> applications, List<String> topics) {
    Journal journal = last.orElse(null);
    if (journal != null
        && !journal.finished()
        && !(Collections.disjoint(applications, journal.scope().applications())
            && Collections.disjoint(topics, journal.scope().inputs()))) {
      throw new Refusal(
          "A resize is unfinished, in phase %s. Finish it first: %s",
          journal.phase().text(), journal.command());
    }
    List<Verification.Check> checks = new ArrayList<>();
    if (!applications.isEmpty()) {
      applications.forEach(new Permissions(session.topics(), session.groups())::checkVisible);
      Map<String, Group> groups = session.groups().all();
      NavigableSet<String> names = session.topics().names();
      applications.forEach(
          id -> checks.addAll(verify(Application.find(id, groups, names, hints), topic -> true)));
    }
    session.topics().describe(topics).values().forEach(topic -> checks.add(verify(topic)));
    return Verification.of(checks);
  }

  List<Verification.Check> verifyStores(String application, Predicate<String> chosen) {
    return verify(
        Application.find(application, session.groups().all(), session.topics().names(), hints),
        chosen);
  }

  private List<Verification.Check> verify(Application app, Predicate<String> chosen) {
    Map<String, Topic> changelogs =
        session.topics().describe(app.changelogs().stream().filter(chosen).toList());
    Map<String, TopicSettings> settings = session.topics().settings(app.changelogs());
    Collection<Topic> sources =
        session
            .topics()
            .describe(Stream.concat(app.inputs().stream(), app.repartitions().stream()).toList())
            .values();
    // Only while an app has processed nothing since must its state equal that before the resize.
    boolean untouched =
        !app.group().running()
            && last.map(journal -> journal.commits().get(app.id()))
                .equals(Optional.of(Journal.sum(app.group().offsets())));
    List<Verification.Check> checks = new ArrayList<>();
    for (Topic changelog : changelogs.values()) {
      TopicSettings kept = requireNonNull(settings.get(changelog.name()));
      Verification.Check check = verify(app, changelog, kept, untouched);
      int used = used(changelog);
      if (check.problem().isEmpty()
          && sources.stream().noneMatch(source -> used(source) == used)
          && !sources.isEmpty()) {
        check =
            new Verification.Check(
                check.topic(),
                check.kind(),
                check.layout(),
                check.entries(),
                false,
                "it uses "
                    + used
                    + " partitions, but no topic that the app reads does; 'stayput resize' brings them together");
      }
      checks.add(check);
    }
    return checks;
  }

  private Verification.Check verify(
      Application app, Topic changelog, TopicSettings settings, boolean untouched) {
    String topic = changelog.name();
    Optional<Journal.StoreNote> note = last.map(journal -> journal.stores().get(topic));
    String declared = app.declaredKind(topic, hints);
    // A kind chosen for an empty store was a guess, so only a user's own extractor is carried over.
    Optional<KeyReading> extractor =
        note.map(Journal.StoreNote::kind)
            .map(KeyReading::parse)
            .filter(kind -> !(kind instanceof StoreKind));
    List<KeyReading> kinds =
        declared != null
            ? List.of(KeyReading.parse(declared))
            : extractor
                .map(List::of)
                .orElseGet(() -> StoreKind.candidates(topic, app.repartitions()));
    Map<Route, Layout> layouts = new LinkedHashMap<>();
    Stream.of(layout(changelog), hints.internalLayout())
        .filter(Objects::nonNull)
        .distinct()
        .forEach(
            layout -> {
              Placement placement = session.keys().bind(placement(layout, changelog), topic);
              layouts.put(new Route(placement, placement), layout);
            });
    List<Reading> readings =
        kinds.stream()
            .flatMap(kind -> layouts.keySet().stream().map(route -> new Reading(kind, route)))
            .toList();
    StoreState state =
        new StoreState(
            new StoreSpec(topic, readings, true, false, null, settings.keepsTimestamps()),
            session.scratch());
    new StoreReader(
            session.topics(),
            session.reader(),
            List.of(state),
            Map.of(topic, settings.tombstoneLife()),
            (name, record) -> {})
        .catchUp("Reading " + topic, progress);

    Reading closest = state.closest();
    Journal.Copied before =
        note.map(Journal.StoreNote::copied)
            .filter(
                copied ->
                    untouched
                        && copied.startOffsets()
                            == Migration.startOffsets(session, topic, settings))
            .orElse(null);
    String problem = "";
    if (state.misplaced(closest) > 0) {
      problem = state.misfit();
    } else if (before != null && !before.digest().equals(state.digest())) {
      problem =
          String.format(
              Locale.ROOT,
              "its %,d live entries differ from the %,d before the resize, although the app has processed nothing since",
              state.digest().entries(),
              before.digest().entries());
    }
    String layout = String.valueOf(layouts.get(closest.route()));
    long entries = state.digest().entries();
    state.release();
    return new Verification.Check(
        topic, closest.kind().text(), layout, entries, before != null, problem);
  }

  /**
   * Checks all records since the last cut, but for those of producers that had yet to notice it.
   */
  private Verification.Check verify(Topic topic) {
    Layout layout = layout(topic);
    var isMisplaced = session.inputs().misplacedBy(placement(layout, topic));
    Cut cut = session.control().lastCut(topic).orElse(null);
    var wasMisplaced =
        cut == null ? isMisplaced : session.inputs().misplacedBy(placement(cut.from(), topic));
    Map<TopicPartition, Long> starts = session.topics().startOffsets(List.of(topic.name()));
    starts.replaceAll(
        (partition, start) ->
            cut == null ? start : Math.max(start, cut.offset(partition.partition())));
    Map<TopicPartition, Long> ends = session.topics().endOffsets(List.of(topic.name()));
    progress.step("Reading " + topic.name(), LogReader.offsets(starts, ends));
    LongAdder records = new LongAdder();
    Findings misplaced =
        session
            .inputs()
            .scan(
                starts,
                ends,
                record -> {
                  records.increment();
                  boolean mayBeLate = cut != null && record.timestamp() < cut.exactAfter();
                  return isMisplaced.test(record) && (!mayBeLate || wasMisplaced.test(record));
                },
                progress);
    String problem =
        misplaced.count() == 0
            ? ""
            : "records lie in a partition that does not own their key: " + misplaced;
    return new Verification.Check(
        topic.name(), "records", layout.toString(), records.sum(), false, problem);
  }

  private Layout layout(Topic topic) {
    Optional<Layout> recorded = session.control().layout(topic);
    if (given == null) {
      return recorded.orElse(RecordedLayout.KAFKA_DEFAULT);
    }
    // A topic that was shrunk uses fewer partitions than it has.
    return given.partitions().isPresent()
        ? given
        : recorded
            .map(layout -> given.withPartitions(layout.partitions().orElseThrow()))
            .orElse(given);
  }

  private int used(Topic topic) {
    return layout(topic).partitions().orElse(topic.partitions());
  }

  static Placement placement(Layout layout, Topic topic) {
    try {
      return layout.placement(topic.partitions());
    } catch (IllegalArgumentException e) {
      throw new Refusal("%s: %s", topic.name(), e.getMessage());
    }
  }
}
