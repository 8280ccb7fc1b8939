package io.stayput.app.cli;

import static io.stayput.app.cli.Figures.count;
import static io.stayput.app.cli.Figures.percent;

import io.stayput.app.keys.KeySample;
import io.stayput.app.keys.WeightedKey;
import io.stayput.app.measure.LiveReport;
import io.stayput.app.measure.Report;
import io.stayput.app.report.Page;
import io.stayput.app.report.Page.Panel;
import io.stayput.app.report.Timeline;
import io.stayput.app.simulate.Forecast;
import io.stayput.placement.Layout;
import io.stayput.resize.Movement;
import io.stayput.resize.Plan;
import io.stayput.resize.ResizeResult;
import io.stayput.resize.StoreMove;
import io.stayput.resize.cluster.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Each command's result as a report page. */
final class Pages {
  private Pages() {}

  static Page of(Forecast forecast, List<WeightedKey> keys) {
    List<Panel> panels =
        forecast.layouts().stream()
            .map(
                outcome ->
                    new Panel(
                        outcome.layout(),
                        forecast.keys(),
                        outcome.movedKeys(),
                        outcome.flows().get(),
                        forecast.records() == forecast.keys()
                            ? null
                            : new Page.Traffic(
                                outcome.recordsBefore(),
                                outcome.recordsAfter(),
                                (double) outcome.movedRecords() / forecast.records()),
                        outcome.hottest(),
                        Timeline.NONE))
            .toList();
    return new Page(
        "Simulated resize: " + forecast.source(),
        SimulateText.answer(forecast),
        List.of(SimulateText.keys(forecast)),
        forecast.from(),
        forecast.to(),
        panels,
        keys);
  }

  static Page of(Report report, KeySample keys) {
    List<Panel> panels = new ArrayList<>();
    Map<String, String> shares = new LinkedHashMap<>();
    for (Report.Migration migration : report.migrations()) {
      shares.put(migration.layout(), percent(migration.movedKeys(), migration.keys()));
      panels.add(
          new Panel(
              migration.layout(),
              migration.keys(),
              migration.movedKeys(),
              migration.flows(),
              new Page.Traffic(migration.eventLoadBefore(), migration.eventLoad(), null),
              List.of(),
              new Timeline(migration.steps(), List.of())));
    }
    Report.Unmigrated unmigrated = report.withoutMigration();
    return new Page(
        "Measured resize: " + report.workload().name(),
        report.exact()
            ? Sentences.moved("moved", report.from(), report.to(), shares)
            : Sentences.WRONG_VALUES,
        List.of(
            String.format(
                "After the migrations, %s of %s stored values were wrong. Without migration, under %s, %s of %s were.",
                count(report.migrations().stream().mapToLong(Report.Migration::wrongValues).sum()),
                count(
                    report.migrations().stream().mapToLong(Report.Migration::checkedValues).sum()),
                unmigrated.layout(),
                count(unmigrated.wrongValues()),
                count(unmigrated.checkedValues()))),
        report.from(),
        report.to(),
        panels,
        WeightedKey.of(keys));
  }

  static Page of(LiveReport report, KeySample keys) {
    List<Panel> panels = new ArrayList<>();
    List<String> details = new ArrayList<>();
    Map<String, String> shares = new LinkedHashMap<>();
    for (LiveReport.Resize resize : report.resizes()) {
      shares.put(resize.layout(), percent(resize.movedKeys(), resize.keys()));
      details.add(
          String.format(
              "Under %s, at %s events a second, the worst delay was %s; %s of %s stored values were wrong.",
              Sentences.layoutName(resize.layout()),
              count(report.rate()),
              LiveMeasureText.millis(resize.worstDelayMillis()),
              count(resize.wrongValues()),
              count(resize.checkedValues())));
      panels.add(
          new Panel(
              resize.layout(),
              resize.keys(),
              resize.movedKeys(),
              resize.flows(),
              null,
              List.of(),
              new Timeline(resize.steps(), resize.series())));
    }
    return new Page(
        "Measured resize under load: " + report.workload().name(),
        report.exact()
            ? Sentences.moved("moved", report.from(), report.to(), shares)
            : Sentences.WRONG_VALUES,
        details,
        report.from(),
        report.to(),
        panels,
        WeightedKey.of(keys));
  }

  static Page of(Plan plan, List<String> topics) {
    return ofStores(
        "Planned resize: " + Names.some(topics),
        "would move",
        plan.from(),
        plan.to(),
        plan.stores(),
        List.of("Nothing has changed."),
        Timeline.NONE);
  }

  static Page of(ResizeResult result, List<String> topics, List<String> remarks) {
    List<String> details = new ArrayList<>(remarks);
    details.add("This run took " + Figures.seconds(result.elapsed()) + ".");
    return ofStores(
        "Resize: " + Names.some(topics),
        "moved",
        result.from(),
        result.to(),
        result.stores(),
        details,
        new Timeline(result.steps(), List.of()));
  }

  private static Page ofStores(
      String title,
      String verb,
      String before,
      String after,
      List<StoreMove> stores,
      List<String> remarks,
      Timeline timeline) {
    int from = Layout.parse(before).partitions().orElseThrow();
    int to = Layout.parse(after).partitions().orElseThrow();
    String layout = Layout.parse(after).withoutPartitions().toString();
    Movement total = Movement.total(stores);
    List<String> details = new ArrayList<>(List.of("From '" + before + "' to '" + after + "'."));
    for (StoreMove store : stores) {
      Movement moved = store.movement();
      details.add(
          String.format(
              "%s: %s of %s keys, %s.",
              store.topic(),
              count(moved.movedKeys()),
              count(moved.keys()),
              Figures.bytes(moved.movedBytes())));
    }
    details.addAll(remarks);
    List<StoreMove.Flow> flows = stores.stream().flatMap(store -> store.flows().stream()).toList();
    // A resumed run lacks the flows of earlier ones, and a store may have a count of its own.
    boolean whole =
        flows.stream().mapToLong(StoreMove.Flow::keys).sum() == total.keys()
            && flows.stream().allMatch(flow -> flow.from() < from && flow.to() < to);
    return new Page(
        title,
        total.keys() == 0
            ? Sentences.resize(from, to) + " " + verb + " no stored keys."
            : Sentences.moved(
                verb, from, to, Map.of(layout, percent(total.movedKeys(), total.keys()))),
        details,
        from,
        to,
        List.of(
            new Panel(
                layout,
                total.keys(),
                total.movedKeys(),
                whole ? flows : List.of(),
                null,
                List.of(),
                timeline)),
        WeightedKey.of(KeySample.flights()));
  }
}
