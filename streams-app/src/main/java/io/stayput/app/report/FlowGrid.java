package io.stayput.app.report;

import io.stayput.app.keys.Load;
import io.stayput.resize.StoreMove;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Flows as a grid small enough to draw, and the load on each side that they add up to.
 *
 * @param span how many partitions each row and column stands for
 */
record FlowGrid(int span, List<Cell> cells, Load before, Load after) {
  private static final int MAX_SIDE = 40;

  /** The keys between two spans of partitions, each given by its number. */
  record Cell(int row, int column, long stayed, long moved) {
    Cell plus(Cell other) {
      return new Cell(row, column, stayed + other.stayed, moved + other.moved);
    }
  }

  static FlowGrid of(List<StoreMove.Flow> flows, int from, int to) {
    int span = (Math.max(from, to) + MAX_SIDE - 1) / MAX_SIDE;
    long[] before = new long[from];
    long[] after = new long[to];
    Map<Integer, Cell> cells = new TreeMap<>();
    for (StoreMove.Flow flow : flows) {
      before[flow.from()] += flow.keys();
      after[flow.to()] += flow.keys();
      long stayed = flow.from() == flow.to() ? flow.keys() : 0;
      Cell cell = new Cell(flow.from() / span, flow.to() / span, stayed, flow.keys() - stayed);
      cells.merge(cell.row() * MAX_SIDE + cell.column(), cell, Cell::plus);
    }
    return new FlowGrid(span, List.copyOf(cells.values()), Load.of(before), Load.of(after));
  }
}
