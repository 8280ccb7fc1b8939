package io.stayput.app.cli;

import static io.stayput.app.cli.Figures.count;
import static io.stayput.app.cli.Figures.percent;
import static io.stayput.app.cli.Figures.ratio;

import io.stayput.app.keys.Load;
import io.stayput.app.simulate.Forecast;
import io.stayput.app.simulate.Forecast.Outcome;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A simulation's forecast as text. */
record SimulateText(Forecast forecast, PrintWriter out) {
  static String answer(Forecast forecast) {
    Map<String, String> shares = new LinkedHashMap<>();
    forecast
        .layouts()
        .forEach(it -> shares.put(it.layout(), percent(it.movedKeys(), forecast.keys())));
    return Sentences.moved("would move", forecast.from(), forecast.to(), shares);
  }

  static String keys(Forecast forecast) {
    return String.format(
        "Keys: %s, with %s records, from %s.",
        count(forecast.keys()), count(forecast.records()), forecast.source());
  }

  void print() {
    out.printf("%s%n%s%n%n", answer(forecast), keys(forecast));
    Table table =
        new Table(
            "Layout", "Keys moved", "Share", "Traffic moved", "Key balance", "Traffic balance");
    for (Outcome outcome : forecast.layouts()) {
      table.row(
          Sentences.layoutName(outcome.layout()),
          count(outcome.movedKeys()),
          percent(outcome.movedKeys(), forecast.keys()),
          percent(outcome.movedRecords(), forecast.records()),
          change(outcome.keysBefore(), outcome.keysAfter()),
          change(outcome.recordsBefore(), outcome.recordsAfter()));
    }
    table.print(out);
    out.println("Balance is the fullest partition over the mean, before -> after: 1.00 is even.");
    printHottest();
  }

  private void printHottest() {
    List<Forecast.HotKey> hottest = forecast.layouts().get(0).hottest();
    if (hottest.isEmpty()) {
      out.printf("%nNo key is hotter than another.%n");
      return;
    }
    out.printf("%nThe hottest keys, and their partitions:%n");
    Table table =
        new Table(
            Stream.concat(
                    Stream.of("Key", "Traffic"), forecast.layouts().stream().map(Outcome::layout))
                .toArray(String[]::new));
    for (int rank = 0; rank < hottest.size(); rank++) {
      List<String> cells = new ArrayList<>();
      cells.add(hottest.get(rank).key());
      cells.add(percent(hottest.get(rank).records(), forecast.records()));
      for (Outcome outcome : forecast.layouts()) {
        Forecast.HotKey key = outcome.hottest().get(rank);
        cells.add(key.from() + (key.from() == key.to() ? "" : " -> " + key.to()));
      }
      table.row(cells.toArray(String[]::new));
    }
    table.print(out);
    if ((double) hottest.get(0).records() * forecast.to() > forecast.records()) {
      out.println(
          "The hottest key alone exceeds a partition's even share, which no layout can mend.");
    }
  }

  private static String change(Load before, Load after) {
    return ratio(before.balance()) + " -> " + ratio(after.balance());
  }
}
