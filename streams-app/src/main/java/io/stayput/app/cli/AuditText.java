package io.stayput.app.cli;

import static io.stayput.app.cli.Figures.count;
import static java.util.Objects.requireNonNull;

import io.stayput.StayputPartitioner;
import io.stayput.resize.audit.Audit;
import io.stayput.resize.audit.Audit.TopicAudit;
import io.stayput.resize.audit.KeySpread;
import io.stayput.resize.cluster.Names;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** An audit as text. */
record AuditText(PrintWriter out) {
  void print(Audit audit) {
    audit.topics().forEach(this::print);
    audit.notes().forEach(note -> out.printf("%n%s%n", note));
    List<String> lines =
        audit.topics().stream().map(TopicAudit::line).filter(Objects::nonNull).toList();
    if (!lines.isEmpty()) {
      out.printf("%nThese settings leave every key where it is. Give them to every writer:%n%n");
      out.println("partitioner.class=" + StayputPartitioner.class.getName());
      audit
          .topics()
          .forEach(
              topic ->
                  out.println(
                      topic.line() == null
                          ? "# No line for " + topic.topic() + ": see above."
                          : topic.line()));
    }
  }

  private void print(TopicAudit topic) {
    KeySpread sample = topic.sample();
    String role =
        topic.role() == Audit.Role.TOPIC ? "" : topic.role().name().toLowerCase(Locale.ROOT) + ", ";
    out.printf(
        "%n%s (%s%s partitions): %s%n", topic.topic(), role, topic.partitions(), verdict(topic));
    out.printf(
        "  Sample: %s records with %s distinct keys; %s records have no key and %s an empty one.%n",
        count(sample.records()),
        count(sample.keys()),
        count(sample.nullKeys()),
        count(sample.emptyKeys()));
    if (sample.records() > 0) {
      List<Long> load = sample.recordsPerPartition();
      out.printf(
          "  Skew: the busiest partition, %s, has %s times the mean.%n",
          load.indexOf(Collections.max(load)), Figures.ratio(sample.skew()));
      out.printf("  Split keys, found in more than one partition: %s%n", count(sample.splitKeys()));
      print(sample.split(), sample);
    }
    if (!sample.hottest().isEmpty()) {
      out.println("  Hottest keys:");
      print(sample.hottest(), sample);
    }
    topic.notes().forEach(note -> out.println("  Note: " + note));
    topic.problems().forEach(problem -> out.println("  Problem: " + problem));
  }

  private void print(List<KeySpread.Key> keys, KeySpread sample) {
    for (KeySpread.Key key : keys) {
      out.printf(
          "    %6s  %s in %s%n",
          Figures.percent(key.records(), sample.records()),
          key.key(),
          Names.some(key.partitions()));
    }
  }

  private static String verdict(TopicAudit topic) {
    return switch (topic.verdict()) {
      case FITS ->
          String.format(
              "written by '%s'%s (chance of a coincidence: %s).",
              topic.layout(),
              topic.windowed() ? ", on the key inside the window" : "",
              chance(topic));
      case NONE_FITS -> "no layout fits.";
      case CANNOT_TELL ->
          topic.sample().keys() == 0
              ? "the sample cannot tell, having no keys."
              : "the sample cannot tell (chance of a coincidence: " + chance(topic) + ").";
    };
  }

  private static String chance(TopicAudit topic) {
    double chance = requireNonNull(topic.chance());
    if (chance < 1e-9) {
      return "under 1 in a billion";
    }
    return chance > 0.5 ? "high" : "up to 1 in " + count((long) (1 / chance));
  }
}
