package io.stayput.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;

/** Moves few items between partitions, so that none holds more than its capacity. */
final class Packing {
  /*
   * This is bin packing, so the search is greedy. Each partition that is too full sheds the lightest
   * item that is enough, or else its heaviest that fits elsewhere. That fails only if items above the
   * mean spare room are left, since any other fits somewhere. Then those large ones are placed
   * first, heaviest first: at home where possible and, failing that too, wherever they fit tightest.
   */

  /** A key, or a slot's keys. */
  static final class Item {
    final long load;
    final int home;

    /** The characters that moving it adds to the layout. */
    final int cost;

    Item(long load, int home, int cost) {
      this.load = load;
      this.home = home;
      this.cost = cost;
    }
  }

  private final List<Item> items;
  private final long[] room;
  private final int[] owners;
  private int costLeft;
  private int moves;

  private Packing(List<Item> items, long[] capacities, int maxCost) {
    this.items = items;
    this.room = capacities.clone();
    this.owners = items.stream().mapToInt(item -> item.home).toArray();
    this.costLeft = maxCost;
    items.forEach(item -> room[item.home] -= item.load);
  }

  /** Takes the items heaviest first. The result may leave an {@link #excess}. */
  static Packing of(List<Item> items, long[] capacities, int maxCost) {
    Packing best = new Packing(items, capacities, maxCost);
    best.shed();
    for (boolean preferHome : new boolean[] {true, false}) {
      if (best.excess() > 0) {
        Packing other = new Packing(items, capacities, maxCost);
        other.placeLarge(capacities, preferHome);
        other.shed();
        best = other.excess() < best.excess() ? other : best;
      }
    }
    return best;
  }

  int ownerOf(int item) {
    return owners[item];
  }

  int moves() {
    return moves;
  }

  /** Returns the load above capacity, over all partitions. */
  long excess() {
    return Arrays.stream(room).map(left -> Math.max(0, -left)).sum();
  }

  private void placeLarge(long[] capacities, boolean preferHome) {
    long meanRoom = Arrays.stream(room).sum() / room.length;
    long[] roomForLarge = capacities.clone();
    Comparator<Integer> preference =
        Comparator.comparingLong(each -> preferHome ? -room[each] : roomForLarge[each]);
    for (int item = 0; item < items.size() && items.get(item).load > meanRoom; item++) {
      long load = items.get(item).load;
      int target = owners[item];
      if (!preferHome || roomForLarge[target] < load) {
        target =
            IntStream.range(0, room.length)
                .filter(each -> roomForLarge[each] >= load)
                .boxed()
                .min(preference)
                .orElse(target);
      }
      if (target != owners[item] && !move(item, target)) {
        return;
      }
      roomForLarge[target] -= load;
    }
  }

  private void shed() {
    List<List<Integer>> held = new ArrayList<>();
    Arrays.stream(room).forEach(unused -> held.add(new ArrayList<>()));
    for (int item = items.size() - 1; item >= 0; item--) {
      held.get(owners[item]).add(item);
    }
    // Large gaps are scarce, so whichever partition is fullest by now has the next pick.
    Queue<Integer> full = new PriorityQueue<>(Comparator.comparingLong(each -> room[each]));
    IntStream.range(0, room.length).filter(each -> room[each] < 0).forEach(full::add);
    while (!full.isEmpty()) {
      int partition = full.remove();
      if (shedOne(partition, held.get(partition)) && room[partition] < 0) {
        full.add(partition);
      }
    }
  }

  private boolean shedOne(int partition, List<Integer> lightestFirst) {
    int enough = countAtMost(lightestFirst, -room[partition] - 1);
    int fitting = countAtMost(lightestFirst, Arrays.stream(room).max().orElseThrow());
    if (fitting == 0) {
      return false;
    }
    int item = lightestFirst.remove(Math.min(enough, fitting - 1));
    return move(item, tightestFor(items.get(item).load));
  }

  private int tightestFor(long load) {
    int tightest = -1;
    for (int partition = 0; partition < room.length; partition++) {
      if (room[partition] >= load && (tightest < 0 || room[partition] < room[tightest])) {
        tightest = partition;
      }
    }
    return tightest;
  }

  private int countAtMost(List<Integer> lightestFirst, long load) {
    int low = 0;
    int high = lightestFirst.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (items.get(lightestFirst.get(middle)).load <= load) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns false if the layout has no room to say so. */
  private boolean move(int item, int target) {
    Item moved = items.get(item);
    if (moved.cost > costLeft) {
      return false;
    }
    costLeft -= moved.cost;
    moves++;
    room[owners[item]] += moved.load;
    room[target] -= moved.load;
    owners[item] = target;
    return true;
  }
}
