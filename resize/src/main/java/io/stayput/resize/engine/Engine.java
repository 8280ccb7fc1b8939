package io.stayput.resize.engine;

import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import io.stayput.resize.Movement;
import io.stayput.resize.Plan;
import io.stayput.resize.Progress;
import io.stayput.resize.Refusal;
import io.stayput.resize.Rerouted;
import io.stayput.resize.ResizeRequest;
import io.stayput.resize.ResizeResult;
import io.stayput.resize.Status;
import io.stayput.resize.StoreMove;
import io.stayput.resize.TopicLayout;
import io.stayput.resize.Verification;
import io.stayput.resize.audit.Audit;
import io.stayput.resize.audit.AuditRequest;
import io.stayput.resize.audit.Auditor;
import io.stayput.resize.audit.Sampler;
import io.stayput.resize.audit.TopicSample;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.cluster.Connection;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.GroupLock;
import io.stayput.resize.cluster.Writer;
import io.stayput.resize.plan.Advice;
import io.stayput.resize.plan.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Plans, performs and verifies resizes on one cluster. Not thread-safe.
 *
 * <p>Every method throws {@link Refusal} with the cause and the next step for what it cannot do
 * exactly. A resize that ends early, for any reason, is finished by making the same request again.
 */
public final class Engine implements AutoCloseable {
  private static final Duration READ_TIMEOUT = Duration.ofMinutes(2);

  private final Connection connection;
  private final ControlLog control;
  private final Progress progress;

  private Engine(Connection connection, String controlTopic, Progress progress) {
    this.connection = connection;
    this.control = new ControlLog(connection, controlTopic);
    this.progress = progress;
  }

  /**
   * Connects with Kafka client settings.
   *
   * @param controlTopic where resizes are recorded, one at a time; also the transactional id
   */
  public static Engine connect(
      Map<String, ?> clientConfig, String controlTopic, Progress progress) {
    return explaining(() -> new Engine(new Connection(clientConfig), controlTopic, progress));
  }

  /** Makes every check, reads the stores, and says what would happen. Changes nothing. */
  public Plan plan(ResizeRequest request) {
    return inSession(
        request.maxBytesPerSecond(),
        request.timeout(),
        session -> new Planner(session, request, progress).survey(lastResize(request)).plan());
  }

  /** Plans the resize and performs it, or finishes it if it was begun. */
  public ResizeResult resize(ResizeRequest request) {
    return resize(request, plan -> {});
  }

  /** As {@link #resize(ResizeRequest)}, and shows the plan before the first change. */
  public ResizeResult resize(ResizeRequest request, Consumer<Plan> planned) {
    long startedAt = System.currentTimeMillis();
    return inSession(
        request.maxBytesPerSecond(),
        request.timeout(),
        session -> {
          Optional<ResizeResult> done =
              resultIfDone(lastResize(request), request, session, startedAt);
          if (done.isPresent()) {
            return done.get();
          }
          try (Writer writer = new Writer(connection, control.name(), session.throttle())) {
            // Only now that every other run is fenced does the journal stand still.
            Optional<Journal> last = lastResize(request);
            done = resultIfDone(last, request, session, startedAt);
            if (done.isPresent()) {
              return done.get();
            }
            Survey survey = new Planner(session, request, progress).survey(last);
            planned.accept(survey.plan());
            control.create(false);
            try (Run run =
                new Run(writer, survey.journal(), progress, request.timeout(), startedAt)) {
              List<StoreMove> moves =
                  survey.journal().live()
                      ? new LiveResize(session, request, survey, run).perform()
                      : new StoppedResize(session, request, survey, run).perform();
              return result(session, run.journal(), moves, run.steps(), startedAt);
            }
          }
        });
  }

  /**
   * Checks that every key of the apps' stores, and every record of the topics since their last
   * resize, lies in its owner's partition.
   *
   * @param layout by default each topic's recorded one, or else {@code murmur2}
   */
  public Verification verify(
      List<String> applications, List<String> topics, @Nullable Layout layout, Hints hints) {
    return inSession(
        Long.MAX_VALUE,
        READ_TIMEOUT,
        session -> {
          control.refresh();
          return new Verifier(session, layout, hints, progress).verify(applications, topics);
        });
  }

  /**
   * Backs out of an unfinished live resize that has not reached its cut.
   *
   * @param execute false to only check that it could
   * @param topics if any, it is refused unless they are those of that resize
   */
  public Status abort(boolean execute, List<String> topics) {
    return inSession(
        Long.MAX_VALUE,
        READ_TIMEOUT,
        session -> {
          new Abort(session, progress).run(execute, topics);
          return StatusReader.read(control.refresh());
        });
  }

  /**
   * Sends the misplaced records that the apps have yet to process to their owners' partitions.
   *
   * @param layout needed only if none is recorded
   * @param execute false to only find them
   */
  public Rerouted reroute(
      String topic, List<String> applications, @Nullable Layout layout, boolean execute) {
    return inSession(
        Long.MAX_VALUE,
        READ_TIMEOUT,
        session -> new Rerouter(session, progress).reroute(topic, applications, layout, execute));
  }

  /** A topic's recorded layout, and the producers that follow it. */
  public TopicLayout layout(String topic) {
    return inSession(
        Long.MAX_VALUE, READ_TIMEOUT, session -> new LayoutRecorder(session, progress).show(topic));
  }

  /**
   * Records a topic's first layout, after checking it against the data.
   *
   * @param applications apps whose repartition topics have the same layout, and get it recorded too
   * @param execute false to only check
   */
  public TopicLayout recordLayout(
      String topic, Layout layout, List<String> applications, Hints hints, boolean execute) {
    return inSession(
        Long.MAX_VALUE,
        READ_TIMEOUT,
        session ->
            new LayoutRecorder(session, progress)
                .record(topic, layout, applications, hints, execute));
  }

  /** Names the layout that wrote each topic, from a sample of it. Changes nothing. */
  public Audit audit(AuditRequest request) {
    return inSession(
        Long.MAX_VALUE,
        READ_TIMEOUT,
        session ->
            new Auditor(sampler(session), session.groups(), control.refresh(), request).audit());
  }

  /** Reads about this many of a topic's newest records. */
  public TopicSample sample(String topic, int records) {
    return inSession(
        Long.MAX_VALUE, READ_TIMEOUT, session -> sampler(session).sample(topic, records));
  }

  private Sampler sampler(Session session) {
    return new Sampler(session.topics(), session.reader(), session.keys(), progress);
  }

  /** The phase of the latest resize, and what it waits for. */
  public Status status() {
    return explaining(() -> StatusReader.read(control.refresh()));
  }

  private Optional<Journal> lastResize(ResizeRequest request) {
    Optional<Journal> last = Journal.read(control.refresh());
    if (last.isPresent() && !last.get().finished() && !last.get().answers(request)) {
      throw new Refusal(
          "Another resize is unfinished, in phase %s, to '%s'. Wait for it, or finish it with: %s",
          last.get().phase().text(), last.get().scope().layout().to(), last.get().command());
    }
    return last;
  }

  private Optional<ResizeResult> resultIfDone(
      Optional<Journal> last, ResizeRequest request, Session session, long startedAt) {
    return last.filter(journal -> isDone(journal, request, session))
        .map(
            journal -> {
              new GroupLock(connection).unlock(request.applications());
              return result(session, journal, journal.moves(), List.of(), startedAt);
            });
  }

  private boolean isDone(Journal journal, ResizeRequest request, Session session) {
    return journal.phase() == Phase.DONE
        && journal.answers(request)
        && session.topics().describe(request.topics()).values().stream()
            .allMatch(topic -> control.layout(topic).isPresent());
  }

  private static ResizeResult result(
      Session session,
      Journal journal,
      List<StoreMove> moves,
      List<ResizeResult.Step> steps,
      long startedAt) {
    Scope scope = journal.scope();
    int partitions = session.topics().describe(scope.inputs().get(0)).partitions();
    return new ResizeResult(
        scope.layout().from(),
        scope.layout().to(),
        moves,
        Movement.total(moves),
        Duration.ofMillis(System.currentTimeMillis() - startedAt),
        steps,
        new Advice(scope, journal.live(), journal.loose(), partitions).afterwards());
  }

  private <T> T inSession(long bytesPerSecond, Duration timeout, Function<Session, T> work) {
    try (Session session = Session.open(connection, control, bytesPerSecond, timeout)) {
      return explaining(() -> work.apply(session));
    }
  }

  private static <T> T explaining(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw Calls.explain(e);
    }
  }

  @Override
  public void close() {
    control.close();
    connection.close();
  }
}
