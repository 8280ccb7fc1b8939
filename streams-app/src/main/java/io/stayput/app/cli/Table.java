package io.stayput.app.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Text in aligned columns. A column of figures is aligned right, any other left. */
final class Table {
  private static final String NO_FIGURE = "-";

  private final List<List<String>> rows = new ArrayList<>();

  Table(String... headings) {
    rows.add(List.of(headings));
  }

  /** Adds a row with one cell for each heading. */
  Table row(String... cells) {
    rows.add(List.of(cells));
    return this;
  }

  void print(PrintWriter out) {
    List<String> formats = IntStream.range(0, rows.get(0).size()).mapToObj(this::format).toList();
    String line = String.join("  ", formats);
    for (List<String> row : rows) {
      out.println(String.format(line, row.toArray()).stripTrailing());
    }
  }

  private String format(int column) {
    List<String> cells = rows.stream().map(row -> row.get(column)).toList();
    int width = cells.stream().mapToInt(String::length).reduce(1, Math::max);
    boolean figures = cells.stream().skip(1).allMatch(Table::isFigure);
    return (figures ? "%" : "%-") + width + "s";
  }

  private static boolean isFigure(String cell) {
    return cell.isEmpty() || cell.equals(NO_FIGURE) || Character.isDigit(cell.charAt(0));
  }
}
