package io.stayput.app.cli;

import static io.stayput.app.cli.Figures.bytes;
import static io.stayput.app.cli.Figures.count;
import static io.stayput.app.cli.Figures.percent;
import static io.stayput.app.cli.Figures.ratio;
import static io.stayput.app.cli.Figures.seconds;

import io.stayput.app.measure.Report;
import io.stayput.app.measure.Report.Migration;
import io.stayput.app.measure.Report.Unmigrated;
import io.stayput.app.measure.Workload;
import java.io.PrintWriter;

/** A measurement's report as text. */
record MeasureText(Report report, PrintWriter out) {
  void print() {
    printWorkload();
    out.println();
    printMovement();
    out.println();
    printCost();
    out.println();
    printUnmigrated(report.withoutMigration());
  }

  static void printHeading(Workload.Summary workload, int from, int to, PrintWriter out) {
    out.printf("%nGrowing %s to %s partitions: %s%n", from, to, workload.name());
    out.printf(
        "State: a count for each key (%s) and, behind a repartition, for each group (%s).%n",
        count(workload.keys()), count(workload.groups()));
  }

  private void printWorkload() {
    Workload.Summary workload = report.workload();
    printHeading(workload, report.from(), report.to(), out);
    out.printf("Events: %s before the resize and again after it", count(workload.eventsPerRound()));
    if (workload.recordsPerEvent() > 1) {
      out.printf(
          ", each for up to %s of %s records",
          count(workload.recordsPerEvent()), count(workload.records()));
    }
    out.println(".");
  }

  private void printMovement() {
    Table table =
        new Table("Layout", "Keys moved", "Minimum (K/N)", "Records moved", "Bytes moved");
    for (Migration migration : report.migrations()) {
      table.row(
          Sentences.layoutName(migration.layout()),
          share(migration.movedKeys(), migration.keys()),
          share(migration.minimumKeys(), migration.keys()),
          count(migration.movedRecords()),
          bytes(migration.movedBytes()));
    }
    table.print(out);
  }

  private void printCost() {
    Table table =
        new Table(
            "Layout",
            "Restored",
            "Migration",
            "Resumed in",
            "Key balance",
            "Event balance",
            "Wrong values");
    for (Migration migration : report.migrations()) {
      table.row(
          Sentences.layoutName(migration.layout()),
          count(migration.restoredRecords()),
          seconds(migration.migrationSeconds()),
          seconds(migration.resumeSeconds()),
          ratio(migration.keyLoad().balance()),
          ratio(migration.eventLoad().balance()),
          count(migration.wrongValues()) + " of " + count(migration.checkedValues()));
    }
    table.print(out);
    out.println("Balance is the fullest partition over the mean: 1.00 is even.");
  }

  private void printUnmigrated(Unmigrated unmigrated) {
    out.printf("Without migration, under %s:%n", Sentences.layoutName(unmigrated.layout()));
    String death = unmigrated.death();
    // Kafka's further sentences advise wiping the app's state.
    out.println(
        death == null
            ? "- With only the input grown, the app ran."
            : "- With only the input grown, the app died:\n  " + death.split("\\. ", 2)[0]);
    out.printf(
        "- With its internal topics grown too, it ran, and %s of %s values were wrong (%s).%n",
        count(unmigrated.wrongValues()),
        count(unmigrated.checkedValues()),
        percent(unmigrated.wrongValues(), unmigrated.checkedValues()));
  }

  static String share(long part, long whole) {
    return String.format("%s %7s", count(part), "(" + percent(part, whole) + ")");
  }
}
