package io.stayput.resize.engine;

import static java.util.Objects.requireNonNull;

import io.stayput.placement.Layout;
import io.stayput.resize.Movement;
import io.stayput.resize.Plan;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.StoreMove;
import io.stayput.resize.cluster.Group;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Topic;
import io.stayput.resize.cluster.TopicSettings;
import io.stayput.resize.cluster.Topics;
import io.stayput.resize.plan.Advice;
import io.stayput.resize.plan.Application;
import io.stayput.resize.plan.FinalResults;
import io.stayput.resize.plan.OtherReader;
import io.stayput.resize.plan.Ownership;
import io.stayput.resize.plan.Permissions;
import io.stayput.resize.plan.Scope;
import io.stayput.resize.plan.Scoper;
import io.stayput.resize.plan.TableMirrors;
import io.stayput.resize.state.StoreMover;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Makes every check that can refuse a resize. It changes nothing. */
final class Planner {
  private final Session session;
  private final ResizeRequest request;
  private final Progress progress;
  private final Topics topics;

  Planner(Session session, ResizeRequest request, Progress progress) {
    this.session = session;
    this.request = request;
    this.progress = progress;
    this.topics = session.topics();
  }

  /** Plans a new resize after {@code last}, or the rest of it if it is unfinished. */
  Survey survey(Optional<Journal> last) {
    progress.step("Finding what reads " + Names.some(request.topics()), 0);
    topics.describe(request.topics());
    Permissions permissions = new Permissions(topics, session.groups());
    request.applications().forEach(permissions::checkVisible);
    NavigableMap<String, Group> groups = session.groups().all();
    NavigableSet<String> names = topics.names();
    boolean resumed = last.filter(journal -> !journal.finished()).isPresent();
    if (resumed) {
      request.applications().forEach(id -> refuseIfExpired(id, groups.get(id)));
    }
    List<Application> apps =
        request.applications().stream()
            .map(id -> Application.find(id, groups, names, request.hints()))
            .toList();
    Neighbours neighbours = new Neighbours(session, request, groups, names);
    request.topics().forEach(neighbours::refuseIfInternal);
    List<OtherReader> readers = neighbours.otherReaders();

    Journal journal =
        resumed ? last.orElseThrow().withKinds(apps, request.hints()) : begin(last, apps);
    Scope scope = journal.scope();
    permissions.check(scope, apps, session.control(), request.externalGrow());
    if (!resumed) {
      apps.forEach(new Ownership(topics, scope, request.hints())::check);
      session.control().topic().checkFitsResize(journal.largestRecordBytes());
    }
    topics.checkGrowth(
        request.externalGrow() ? scope.internalTopics() : scope.resizedTopics(),
        scope.layout().toCount());
    session.control().create(true);

    // From the release on, the state is whole and the app may be running on it.
    boolean moved = journal.phase() == Phase.RELEASE;
    Standstill standstill = new Standstill(session, request, scope);
    Map<TopicPartition, Long> ends = topics.endOffsets(scope.inputs());
    if (!moved && !journal.live()) {
      standstill.check(resumed, journal.stores().keySet());
    }
    if (!resumed) {
      InputFit fit = new InputFit(session, scope);
      fit.checkPlacement(
          journal.live(),
          apps,
          journal.loose() ? new LooseCut(session, request, scope).at(ends) : ends);
      fit.checkKeysAreReadable();
    }
    TableMirrors mirrors =
        new TableMirrors(
            apps, resumed ? List.of() : unmovedCompactedInputs(scope), session.inputs());
    Map<Boolean, List<Scope.Store>> stores =
        scope.stores().stream()
            .filter(store -> !moved)
            .collect(Collectors.partitioningBy(store -> store.role() == Scope.Role.RECORDS));
    FinalResults finalResults =
        new FinalResults(resumed || request.acceptInexact() ? List.of() : apps);
    if (journal.live()) {
      finalResults.refuseLive(scope.topics(Scope.Role.CHANGELOG));
    }
    Stores changelogs =
        new Stores(
            session,
            scope,
            requireNonNull(stores.get(false)),
            journal.stores(),
            (topic, record) -> {
              mirrors.observe(topic, record);
              finalResults.observe(topic, record);
            });
    Stores records =
        new Stores(
            session,
            scope,
            requireNonNull(stores.get(true)),
            journal.stores(),
            (topic, record) -> {});
    changelogs.catchUp("Reading the changelogs", progress);
    records.catchUp("Reading the compacted inputs", progress);
    mirrors.refuseUnmirrored();
    List<StoreMove> moves =
        Stream.of(changelogs, records)
            .flatMap(some -> some.interpret().stream())
            .map(mover -> measure(mover, resumed))
            .toList();
    finalResults.refuseUneven(moves, scope.layout().fromCount());
    if (!resumed && journal.loose()) {
      new LooseCut(session, request, scope).checkGrace(changelogs, moves);
    } else if (!resumed && journal.live()) {
      new Liveness(session, request).checkWritersFollow(ends);
    } else if (!resumed) {
      standstill.checkStopped();
      standstill.checkNothingWrittenSince(ends);
    }
    return new Survey(
        journal, resumed, changelogs, records, readers, plan(journal, moves, apps, readers));
  }

  /** The usual advice, to run the app, cannot work while its topics' counts differ. */
  private static void refuseIfExpired(String id, @Nullable Group group) {
    if (group == null || (!group.running() && group.offsets().isEmpty())) {
      throw new Refusal(
          "The offsets of %s have expired or were deleted while this resize was unfinished. Do not"
              + " start it. Set them again with 'kafka-consumer-groups --group %1$s --reset-offsets',"
              + " for each input and repartition topic: --to-latest is right for one that nothing has"
              + " written since the app caught up. Then run the same command again.",
          id);
    }
  }

  private static StoreMove measure(StoreMover mover, boolean resumed) {
    if (!resumed) {
      mover.refuseIfBuffering();
    }
    return mover.measure();
  }

  private Journal begin(Optional<Journal> last, List<Application> apps) {
    Liveness liveness = new Liveness(session, request);
    boolean live = liveness.isLive(apps);
    Map<String, Layout> configured = live ? liveness.configured() : Map.of();
    Optional<Layout> own =
        request.topics().stream().map(configured::get).filter(Objects::nonNull).findFirst();
    boolean loose = own.isPresent() || (live && request.hasProducerWait());
    ResizeRequest complete = request.withLayout(request.layout().or(() -> own).orElse(null));
    Scope scope = new Scoper(topics, session.control(), complete, apps).scope(live);
    if (scope.layout().from().equals(scope.layout().to())) {
      throw new Refusal(
          "There is nothing to do: %s has the layout '%s' already. If all of an app's topics were"
              + " grown by hand, state the old count, as in --layout 'murmur2 partitions=4'.",
          Names.some(scope.inputs()), scope.layout().to());
    }
    if (loose) {
      new LooseCut(session, request, scope).checkLayout();
    }
    if (live) {
      liveness.checkLayoutsAreFollowed(scope, configured);
      liveness.checkAppsDecodeKeys(scope);
    }
    long number = last.map(Journal::number).orElse(0L) + 1;
    return new Journal(
        number, Phase.GROW, live, loose, System.currentTimeMillis(), scope, Map.of(), Map.of());
  }

  private List<String> unmovedCompactedInputs(Scope scope) {
    Map<String, TopicSettings> settings = topics.settings(scope.inputs());
    return scope.inputs().stream()
        .filter(input -> !request.moveRecords() && requireNonNull(settings.get(input)).compacted())
        .toList();
  }

  private Plan plan(
      Journal journal, List<StoreMove> moves, List<Application> apps, List<OtherReader> readers) {
    Scope scope = journal.scope();
    Map<String, Topic> described = topics.describe(scope.resizedTopics());
    List<Plan.Growth> growth = new ArrayList<>();
    for (String name : scope.resizedTopics()) {
      String role =
          scope.inputs().contains(name)
              ? "input"
              : scope.repartitions().contains(name) ? "repartition" : "changelog";
      int now = requireNonNull(described.get(name)).partitions();
      growth.add(new Plan.Growth(name, role, now, Math.max(now, scope.layout().toCount())));
    }
    Advice advice = new Advice(scope, journal.live(), journal.loose(), growth.get(0).to());
    List<String> duties =
        Stream.concat(advice.during().stream(), advice.afterwards().stream()).toList();
    return new Plan(
        scope.layout().from(),
        scope.layout().to(),
        journal.live(),
        scope.applications(),
        growth,
        moves,
        Movement.total(moves),
        duties,
        advice.notes(apps, readers));
  }
}
