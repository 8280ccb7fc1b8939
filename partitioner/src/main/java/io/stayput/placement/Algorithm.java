package io.stayput.placement;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The first word of a layout. */
enum Algorithm {
  SLOTS(null),
  JUMP(null),
  RING(null),
  MURMUR2(Formula.MURMUR2),
  CRC32(Formula.CRC32),
  FNV1A(Formula.FNV1A);

  private final @Nullable Formula formula;

  Algorithm(@Nullable Formula formula) {
    this.formula = formula;
  }

  static Optional<Algorithm> named(String name) {
    return Arrays.stream(values()).filter(each -> each.text().equalsIgnoreCase(name)).findAny();
  }

  static List<String> names(Predicate<Algorithm> filter) {
    return Arrays.stream(values())
        .filter(filter)
        .map(Algorithm::text)
        .collect(Collectors.toUnmodifiableList());
  }

  String text() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isFormula() {
    return formula != null;
  }

  int maxPartitions(int vnodes) {
    switch (this) {
      case SLOTS:
        return Slots.MAX_PARTITIONS;
      case RING:
        return Ring.MAX_NODES / vnodes;
      default:
        return Integer.MAX_VALUE;
    }
  }

  Modulo modulo(int partitions) {
    if (formula == null) {
      throw new IllegalStateException(text() + " is not a modulo formula");
    }
    return new Modulo(formula, partitions);
  }

  ConsistentPlacement consistent(int partitions, int vnodes) {
    switch (this) {
      case SLOTS:
        return new Slots(partitions);
      case JUMP:
        return new Jump(partitions);
      case RING:
        return new Ring(partitions, vnodes);
      default:
        throw new IllegalStateException(text() + " is not consistent");
    }
  }
}
