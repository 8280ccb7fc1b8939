package io.stayput.app.cli;

import static io.stayput.app.cli.Figures.count;
import static io.stayput.app.cli.Figures.seconds;

import io.stayput.app.measure.LiveReport;
import io.stayput.app.measure.LiveReport.Resize;
import io.stayput.app.measure.Second;
import io.stayput.resize.ResizeResult.Step;
import java.io.PrintWriter;
import java.util.stream.Collectors;

/** A live measurement's report as text. */
record LiveMeasureText(LiveReport report, PrintWriter out) {
  void print() {
    MeasureText.printHeading(report.workload(), report.from(), report.to(), out);
    out.printf("Load: %s events a second, while the app runs.%n", count(report.rate()));
    report.resizes().forEach(this::printSeries);
    out.println();
    Table table =
        new Table("Layout", "Keys moved", "Resize", "Usual delay", "Worst delay", "Wrong values");
    for (Resize resize : report.resizes()) {
      table.row(
          Sentences.layoutName(resize.layout()),
          MeasureText.share(resize.movedKeys(), resize.keys()),
          seconds(resize.resizeSeconds()),
          millis(resize.usualDelayMillis()),
          millis(resize.worstDelayMillis()),
          count(resize.wrongValues()) + " of " + count(resize.checkedValues()));
    }
    table.print(out);
    out.println("A delay runs from when an event was due until it is in both stores.");
  }

  private void printSeries(Resize resize) {
    out.printf("%n%s%n", Sentences.layoutName(resize.layout()));
    Table table = new Table("Second", "Events", "Median delay", "Worst delay", "Phases");
    long first = resize.series().get(0).epochSecond();
    for (Second second : resize.series()) {
      table.row(
          count(second.epochSecond() - first),
          count(second.records()),
          second.records() == 0 ? "-" : millis(second.medianDelayMillis()),
          second.records() == 0 ? "-" : millis(second.worstDelayMillis()),
          resize.steps().stream()
              .filter(step -> touches(step, second.epochSecond()))
              .map(Step::phase)
              .collect(Collectors.joining(", ")));
    }
    table.print(out);
  }

  private static boolean touches(Step step, long second) {
    return step.startedAt() / 1000 <= second
        && second <= (step.startedAt() + step.duration().toMillis()) / 1000;
  }

  static String millis(long millis) {
    return count(millis) + " ms";
  }
}
