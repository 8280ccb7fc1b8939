package io.stayput.resize.audit;

import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import io.stayput.resize.audit.Audit.Role;
import io.stayput.resize.audit.Audit.Verdict;
import io.stayput.resize.audit.Identifier.Finding;
import io.stayput.resize.audit.TopicSample.Sighting;
import io.stayput.resize.cluster.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns what one topic's sample shows into its config line, problems and notes. */
final class Assessment {
  /** Kafka's default metadata age and delivery timeout: no writer takes longer to see growth. */
  private static final Duration PRODUCER_LAG = Duration.ofMinutes(7);

  private static final Layout ADOPTER = Layout.parse("slots");

  private final TopicSample sample;
  private final KeySpread spread;
  private final Role role;
  private final KeyReader keys;
  private final Finding finding;
  private final List<String> problems = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private @Nullable Layout keeps;
  private boolean bypasses;

  /**
   * Assesses a sample.
   *
   * @param expected what the writers should follow, with {@code partitions=N}
   */
  Assessment(TopicSample sample, Role role, @Nullable Layout expected, KeyReader keys) {
    this.sample = sample;
    this.spread = KeySpread.of(sample);
    this.role = role;
    this.keys = keys;
    this.finding = new Identifier(sample, Identifier.RECORD_KEYS, keys).identify(expected);
    switch (finding.verdict()) {
      case FITS -> fits(finding.fits().get(0));
      case NONE_FITS -> noneFits();
      case CANNOT_TELL -> cannotTell(expected);
    }
    if (expected != null && !finding.expectedFits()) {
      add(
          problems,
          "The data contradicts '%s', which its writers should follow. Correct the writers' settings, or the layout.",
          expected);
      bypasses = role == Role.SINK;
      keeps = null;
    }
    if (spread.emptyKeys() > 0) {
      add(
          notes,
          "Records with an empty key are no evidence: librdkafka places them at random, while every layout sends them to one partition.");
    }
  }

  private void fits(Fit fit) {
    keeps = fit.layout();
    if (fit.count() < sample.partitions()) {
      add(
          notes,
          "Only the first %d of its %d partitions hold keys. If it has just been grown, writers will move keys as soon as they notice; 'stayput resize' moves an app's state after them.",
          fit.count(),
          sample.partitions());
    }
    for (Fit.Era era : fit.history()) {
      Instant newest = Instant.ofEpochMilli(Fit.newest(era.sightings()));
      if (era.overlap().compareTo(PRODUCER_LAG) > 0) {
        add(
            problems,
            "%,d keys were placed by '%s' as late as %s, long after the topic grew. Find the writer that keeps the old count.",
            era.sightings().size(),
            era.layout(),
            newest);
        keeps = null;
      } else {
        add(
            notes,
            "The topic has grown: %,d keys have older records placed by '%s', the last at %s.",
            era.sightings().size(),
            era.layout(),
            newest);
      }
    }
    boolean formula = Candidates.isFormula(fit.layout());
    if (formula || isStillTheFormula(fit)) {
      add(
          notes,
          "Until the topic grows, its data cannot tell a stock producer from one with an adopted layout. Check every writer's settings before growing it.");
    }
    if (formula && fit.windowed()) {
      add(
          notes,
          "Its keys are windowed. A windowed to() ignores partitioner.class, so the line takes effect only with StreamPartitioners.byWindowedKey.");
    }
  }

  private static boolean isStillTheFormula(Fit fit) {
    return Candidates.adoptedFormula(fit.layout())
        .filter(formula -> formula.partitions().orElseThrow() == fit.count())
        .isPresent();
  }

  private void noneFits() {
    List<Fit> writers = finding.fits();
    if (writers.isEmpty()) {
      add(
          problems,
          "No layout explains more keys than chance would. Its writers choose partitions by themselves, or hash other bytes than the key's; adopting it would move keys. If they use a layout with options, name it with --layout.");
      return;
    }
    List<String> shares = new ArrayList<>();
    for (Fit writer : writers) {
      shares.add(
          String.format(
              Locale.ROOT,
              "'%s' explains %,d %s (the last at %s)",
              writer.layout(),
              writer.explained().size(),
              shares.isEmpty() ? "keys" : "more",
              Instant.ofEpochMilli(Fit.newest(writer.explained()))));
    }
    List<Sighting> strays = writers.get(writers.size() - 1).unexplained();
    if (!strays.isEmpty()) {
      shares.add(
          String.format(
              Locale.ROOT,
              "none explains %,d, such as %s in partition %d",
              strays.size(),
              Names.key(strays.get(0).key().get()),
              strays.get(0).partition()));
    }
    add(
        problems,
        "Its writers disagree: %s. Put them all on one layout first. If one has stopped, a smaller --sample leaves its records out.",
        String.join("; ", shares));
  }

  private void cannotTell(@Nullable Layout expected) {
    if (expected != null) {
      keeps = expected;
      add(notes, "The line follows '%s', which the sample does not contradict.", expected);
    } else if (sample.partitions() == 1) {
      keeps = ADOPTER.withPartitions(1);
      add(notes, "On one partition every layout agrees, so there is nothing to adopt.");
    } else if (finding.fits().size() > 1) {
      add(
          notes,
          "Several layouts fit: %s.",
          Names.some(
              finding.fits().stream().map(fit -> "'" + fit.layout() + "'").distinct().toList()));
    } else if (finding.fits().size() == 1) {
      add(notes, "Only '%s' fits, but on too few keys to rely on.", finding.fits().get(0).layout());
    }
  }

  /** The layout that the data shows, with {@code partitions=N}. */
  Optional<Layout> found() {
    return finding.fit().map(Fit::layout);
  }

  boolean isUndecided() {
    return finding.verdict() == Verdict.CANNOT_TELL && keeps == null && problems.isEmpty();
  }

  /** Takes the layout from elsewhere, if the sample does not contradict it. */
  void assume(Layout layout, String reason) {
    if (new Identifier(sample, Identifier.RECORD_KEYS, keys).identify(layout).expectedFits()) {
      keeps = layout;
      add(notes, "The line follows '%s', %s.", layout, reason);
    }
  }

  /** Marks a sink that a client's formula placed, in an app whose other topics have a layout. */
  void compareWith(Layout appLayout) {
    if (!bypasses && found().filter(Candidates::isFormula).isPresent()) {
      bypasses = true;
      add(
          notes,
          "This sink bypasses the app's layout, '%s'. Growing it would move most of its keys.",
          appLayout);
    }
  }

  Audit.TopicAudit result() {
    List<String> all = new ArrayList<>(problems);
    // An app's empty sink is no reason to fail: it has no keys that could move.
    if (isUndecided() && !(role == Role.SINK && spread.keys() == 0)) {
      add(
          all,
          "The sample has too few keys to name a layout. Raise --sample, wait for more records, or look at the writers' settings and name theirs with --layout.");
    }
    return new Audit.TopicAudit(
        sample.topic(),
        role,
        sample.partitions(),
        finding.verdict(),
        found().map(Layout::toString).orElse(null),
        finding.fit().filter(Fit::windowed).isPresent(),
        finding.verdict() == Verdict.NONE_FITS
            ? null
            : Double.valueOf(finding.fits().stream().mapToDouble(Fit::chance).min().orElse(1)),
        keeps == null ? null : "stayput.layout." + sample.topic() + "=" + continuation(keeps),
        bypasses,
        spread,
        all,
        notes);
  }

  /** A consistent layout that places every key as {@code layout} does today. */
  private Layout continuation(Layout layout) {
    int count = layout.partitions().orElseThrow();
    Layout consistent = Candidates.isFormula(layout) ? ADOPTER.adopting(layout, count) : layout;
    return count == sample.partitions()
        ? consistent.withoutPartitions()
        : consistent.withPartitions(count);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void add(List<String> messages, String format, Object... arguments) {
    messages.add(String.format(Locale.ROOT, format, arguments));
  }
}
