package io.stayput.acceptance.workload;

import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * An app and the resizes that it goes through.
 *
 * @param resizes after each round but the last, the shapes to go through with no input in between
 */
public record Scenario(
    Shape start, List<List<Shape>> resizes, Set<Trait> traits, Set<Feature> features) {

  /** A layout on a number of partitions. */
  public record Shape(Layout layout, int partitions) {
    public static Shape of(String layout, int partitions) {
      return new Shape(Layout.parse(layout), partitions);
    }

    public Placement placement() {
      return layout.placement(partitions);
    }

    @Override
    public String toString() {
      return layout + " on " + partitions;
    }
  }

  /** An app with every feature, not resized yet. */
  public static Scenario from(String layout, int partitions, Trait... traits) {
    Set<Trait> all = EnumSet.noneOf(Trait.class);
    all.addAll(List.of(traits));
    all.removeIf(StreamsVersion::lacks);
    return new Scenario(Shape.of(layout, partitions), List.of(), all, EnumSet.allOf(Feature.class))
        .without(StreamsVersion::lacks);
  }

  /** After the next round, grows to each of these counts in turn. With none, only restarts. */
  public Scenario then(int... partitionCounts) {
    Layout layout =
        resizes.stream().flatMap(List::stream).reduce(start, (earlier, later) -> later).layout();
    List<Shape> shapes = new ArrayList<>();
    for (int count : partitionCounts) {
      shapes.add(new Shape(layout, count));
    }
    return followedBy(shapes);
  }

  /** After the next round, changes to another layout. */
  public Scenario thenTo(String layout, int partitions) {
    return followedBy(List.of(Shape.of(layout, partitions)));
  }

  public Scenario without(Predicate<Feature> unwanted) {
    Set<Feature> kept = EnumSet.copyOf(features);
    kept.removeIf(unwanted);
    return new Scenario(start, resizes, traits, kept);
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  @Override
  public String toString() {
    return start + " to " + resizes + " " + traits;
  }

  private Scenario followedBy(List<Shape> shapes) {
    List<List<Shape>> longer = new ArrayList<>(resizes);
    longer.add(shapes);
    return new Scenario(start, longer, traits, features);
  }
}
