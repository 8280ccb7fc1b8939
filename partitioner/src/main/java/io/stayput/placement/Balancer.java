package io.stayput.placement;

import io.stayput.placement.Packing.Item;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the pins and slots with which a layout keeps some traffic within capacities. */
final class Balancer {
  /**
   * More pins than this would mostly name keys that the sample happened to hold. A slot also moves
   * the keys that it missed.
   */
  private static final int FEW_PINS = 256;

  /** Room for the names of both options, and for what a resize adds. */
  private static final int RESERVED_CHARACTERS = 1_000;

  /** An entry's colon, partition and comma. */
  private static final int ENTRY_CHARACTERS = 7;

  private static final int SLOT_CHARACTERS = ENTRY_CHARACTERS + 5;

  private final Layout current;
  private final Placement from;
  private final long[] capacities;
  private final List<KeyLoad> hot = new ArrayList<>();
  private final List<KeyLoad> others = new ArrayList<>();
  private final SortedMap<byte[], Integer> hotOwners = Pins.byKey();

  /** Takes the keys heaviest first. */
  Balancer(Layout current, Placement from, List<KeyLoad> keys, long[] capacities, double epsilon) {
    this.current = current;
    this.from = from;
    this.capacities = capacities.clone();
    long largest = Arrays.stream(capacities).max().orElseThrow();
    keys.forEach(key -> (key.load > largest ? hot : others).add(key));
    setHotKeysApart(epsilon);
  }

  List<KeyLoad> hotKeys() {
    return hot;
  }

  /** Each is above the mean, so there are partitions enough. */
  private void setHotKeysApart(double epsilon) {
    boolean[] taken = new boolean[capacities.length];
    List<KeyLoad> homeless = new ArrayList<>();
    for (KeyLoad key : hot) {
      int home = from.partition(key.key);
      if (taken[home]) {
        homeless.add(key);
      } else {
        taken[home] = true;
        hotOwners.put(key.key, home);
      }
    }
    long[] loads = new long[capacities.length];
    if (!homeless.isEmpty()) {
      others.forEach(key -> loads[from.partition(key.key)] += key.load);
    }
    for (KeyLoad key : homeless) {
      int emptiest =
          IntStream.range(0, taken.length)
              .filter(each -> !taken[each] && capacities[each] > 0)
              .boxed()
              .min(Comparator.comparingLong(each -> loads[each]))
              .orElseThrow();
      taken[emptiest] = true;
      hotOwners.put(key.key, emptiest);
    }
    for (KeyLoad key : hot) {
      capacities[hotOwners.getOrDefault(key.key, 0)] = (long) (key.load * epsilon);
    }
  }

  Layout layout() {
    Attempt best = new Attempt(key -> true);
    if (current.takesSlotMap() && (best.packing.excess() > 0 || best.packing.moves() > FEW_PINS)) {
      // A key stays apart if it is heavy: it might make its slot too heavy to go anywhere.
      long heavy = others.get(Math.min(FEW_PINS, others.size() - 1)).load;
      SortedMap<byte[], Integer> pinned = current.options().pins().partitions();
      Attempt bySlot = new Attempt(key -> key.load > heavy || pinned.containsKey(key.key));
      best = bySlot.packing.excess() <= best.packing.excess() ? bySlot : best;
    }
    return best.layout();
  }

  /** What moves as one: a key, or else the keys of a slot. */
  private static final class Unit {
    final KeyLoad first;
    final int slot;
    long load;

    /** The slot is -1 for a key by itself. */
    Unit(KeyLoad first, int slot) {
      this.first = first;
      this.slot = slot;
    }
  }

  private final class Attempt {
    private final List<Unit> units = new ArrayList<>();
    private final List<Item> items = new ArrayList<>();
    private final Packing packing;

    Attempt(Predicate<KeyLoad> movesAlone) {
      Map<Integer, Unit> slots = new HashMap<>();
      for (KeyLoad key : others) {
        Unit unit =
            movesAlone.test(key)
                ? new Unit(key, -1)
                : slots.computeIfAbsent(key.slot(), slot -> new Unit(key, slot));
        if (unit.first == key) {
          units.add(unit);
        }
        unit.load += key.load;
      }
      units.sort(Comparator.comparingLong(unit -> -unit.load));

      int budget = LayoutParser.MAX_LENGTH - RESERVED_CHARACTERS - current.toString().length();
      budget -= hot.stream().mapToInt(Balancer::characters).sum();
      int pinsLeft = Pins.MAX - current.options().pins().partitions().size() - hot.size();
      // At this price, the characters run out before the pins do.
      int leastPinCost = Math.max(0, budget) / Math.max(1, pinsLeft) + 1;
      // Moving a slot takes a pin for each key in it that is to stay.
      Map<Integer, Integer> pinCostBySlot = new HashMap<>();
      for (Unit unit : units) {
        if (unit.slot < 0 && !slots.isEmpty()) {
          KeyLoad key = unit.first;
          pinCostBySlot.merge(key.slot(), Math.max(leastPinCost, characters(key)), Integer::sum);
        }
      }
      // A slot may split a mapped range in two.
      int slotCost = SLOT_CHARACTERS * (current.options().has(Option.MAP) ? 3 : 1);
      for (Unit unit : units) {
        KeyLoad first = unit.first;
        int cost =
            unit.slot < 0
                ? Math.max(leastPinCost, characters(first))
                : slotCost + pinCostBySlot.getOrDefault(unit.slot, 0);
        items.add(new Item(unit.load, from.partition(first.key), cost));
      }
      packing = Packing.of(items, capacities, budget);
    }

    Layout layout() {
      Map<Integer, Integer> movedSlots = new HashMap<>();
      for (int i = 0; i < units.size(); i++) {
        if (units.get(i).slot >= 0 && packing.ownerOf(i) != items.get(i).home) {
          movedSlots.put(units.get(i).slot, packing.ownerOf(i));
        }
      }
      Layout unpinned =
          current.with(Option.PIN, null).with(Option.MAP, current.options().map().with(movedSlots));
      Placement placement = unpinned.placement(capacities.length);
      SortedMap<byte[], Integer> pins = new TreeMap<>(current.options().pins().partitions());
      hotOwners.forEach((key, owner) -> pin(pins, placement, key, owner));
      for (int i = 0; i < units.size(); i++) {
        if (units.get(i).slot < 0) {
          pin(pins, placement, units.get(i).first.key, packing.ownerOf(i));
        }
      }
      return unpinned.with(Option.PIN, new Pins(pins));
    }
  }

  private static void pin(Map<byte[], Integer> pins, Placement unpinned, byte[] key, int owner) {
    if (pins.containsKey(key) || unpinned.partition(key) != owner) {
      pins.put(key, owner);
    }
  }

  private static int characters(KeyLoad key) {
    return key.textLength + ENTRY_CHARACTERS;
  }
}
