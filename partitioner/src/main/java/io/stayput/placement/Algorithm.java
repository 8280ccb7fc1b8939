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

  void checkTakes(Option option) {
    if (option == Option.VNODES && this != RING) {
      throw Syntax.refusal("only ring has vnodes");
    }
    if (option == Option.ADOPT && isFormula()) {
      throw Syntax.refusal("%s moves most keys on growth, so it cannot adopt a topic", text());
    }
  }

  Placement placement(int partitions, Options options) {
    if (isFormula()) {
      return modulo(partitions);
    }
    Adoption adoption = options.adoption().orElse(null);
    if (adoption == null) {
      return consistent(partitions, options.vnodes());
    }
    return partitions == adoption.count()
        ? adoption.placement()
        : new Adopted(adoption.placement(), consistent(partitions, options.vnodes()));
  }

  int maxPartitions(Options options) {
    switch (this) {
      case SLOTS:
        return Slots.MAX_PARTITIONS;
      case RING:
        return Ring.MAX_NODES / options.vnodes();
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
