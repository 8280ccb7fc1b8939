package io.stayput.app.keys;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads named columns from delimited text. The wanted names settle the dialect: the header is the
 * widest early row that has them, under whichever separator gives one.
 */
final class CsvRows {
  private static final char[] SEPARATORS = {',', ';', '\t', '|'};
  private static final int HEADER_WITHIN_ROWS = 50;
  private static final CsvFactory CSV =
      CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();

  /** One reading of one row. */
  private record Row(char separator, long line, List<String> cells) {
    /** Cells up to the last that is filled: spreadsheets pad rows with empty ones. */
    int width() {
      int width = cells.size();
      while (width > 0 && cells.get(width - 1).isEmpty()) {
        width--;
      }
      return width;
    }

    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    boolean has(String column) {
      return Names.positions(cells, column).length > 0;
    }
  }

  private CsvRows() {}

  static void read(String file, BufferedReader text, List<String> columns, RowHandler handler)
      throws IOException {
    Row header = header(file, earlyRows(KeyFile.peek(text)), columns);
    int[] wanted = columns.stream().mapToInt(name -> position(file, header, name)).toArray();
    long line = header.line();
    try (CsvParser parser = parser(text, header.separator())) {
      for (Row row = next(parser); row != null; row = next(parser)) {
        line = row.line();
        // Exports joined end to end repeat the header.
        if (line <= header.line() || row.width() == 0 || row.cells().equals(header.cells())) {
          continue;
        }
        checkWidth(file, header, row);
        List<String> cells = new ArrayList<>(wanted.length);
        for (int column : wanted) {
          cells.add(row.cell(column));
        }
        handler.row(line, cells);
      }
    } catch (JsonProcessingException e) {
      throw new KeyFileException(
          file,
          "a quotation mark after line "
              + line
              + " is unclosed or misplaced. Quote whole cells, and double any quote inside one.");
    }
  }

  /** A cell too many shifts those after it, so any of them could be taken for the key. */
  private static void checkWidth(String file, Row header, Row row) {
    if (row.width() > header.cells().size()) {
      throw new KeyFileException(
          file,
          row.line(),
          String.format(
              "%s cells under a header of %s. Put quotes around cells that contain '%s'.",
              row.width(), header.cells().size(), header.separator()));
    }
  }

  private static Row header(String file, List<Row> candidates, List<String> columns) {
    return widest(candidates.stream().filter(row -> row.has(columns.get(0))).toList())
        .orElseThrow(
            () ->
                widest(candidates)
                    .map(row -> noSuchColumn(file, row, columns.get(0)))
                    .orElseGet(
                        () -> new KeyFileException(file, "it holds no rows. Export it again.")));
  }

  private static Optional<Row> widest(List<Row> rows) {
    return rows.stream()
        .filter(row -> row.width() > 0)
        .min(Comparator.comparingInt(Row::width).reversed().thenComparingLong(Row::line));
  }

  private static int position(String file, Row header, String column) {
    int[] positions = Names.positions(header.cells(), column);
    if (positions.length == 0) {
      throw noSuchColumn(file, header, column);
    }
    if (positions.length > 1) {
      throw new KeyFileException(
          file, header.line(), "several columns are named '" + column + "'. Rename all but one.");
    }
    return positions[0];
  }

  private static KeyFileException noSuchColumn(String file, Row header, String column) {
    return new KeyFileException(
        file,
        String.format(
            "no column is named '%s'. Line %s has: %s. Name one of these, or add a header row.",
            column, header.line(), Names.list(header.cells())));
  }

  private static List<Row> earlyRows(String start) throws IOException {
    List<Row> rows = new ArrayList<>();
    for (char separator : SEPARATORS) {
      try (CsvParser parser = parser(new StringReader(start), separator)) {
        Row row = next(parser);
        for (int i = 0; row != null && i < HEADER_WITHIN_ROWS; i++, row = next(parser)) {
          rows.add(row);
        }
      } catch (JsonProcessingException ignored) {
        // The wrong separator, or the start ends inside a quote: the rows so far still count.
      }
    }
    return rows;
  }

  private static CsvParser parser(Reader text, char separator) throws IOException {
    CsvParser parser = CSV.createParser(text);
    parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
    return parser;
  }

  private static @Nullable Row next(CsvParser parser) throws IOException {
    if (parser.nextToken() == null) {
      return null;
    }
    List<String> cells = new ArrayList<>();
    long line = 0;
    while (parser.nextToken() == JsonToken.VALUE_STRING) {
      if (cells.isEmpty()) {
        line = parser.currentTokenLocation().getLineNr();
      }
      cells.add(parser.getText());
    }
    return new Row(parser.getSchema().getColumnSeparator(), line, cells);
  }
}
