package io.stayput.app.keys;

import java.util.List;

/** Receives the rows of a file with named columns. */
interface RowHandler {
  /** Takes the wanted columns' cells, in the order asked for. A missing value is empty. */
  void row(long line, List<String> cells);
}
