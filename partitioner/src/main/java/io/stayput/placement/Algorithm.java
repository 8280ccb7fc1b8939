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
  RENDEZVOUS(null),
  MAGLEV(null),
  KETAMA(null),
  REDIS(null),
  MURMUR2(Formula.MURMUR2),
  CRC32(Formula.CRC32),
  FNV1A(Formula.FNV1A);

  /** Leaves every partition four entries of a table, and fits a partition in 14 bits. */
  static final int MAX_PARTITIONS = 16_384;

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

  /**
   * Returns whether growth moves keys only to added partitions, unless an option says otherwise.
   */
  boolean isConsistent() {
    return !isFormula() && this != MAGLEV && this != REDIS;
  }

  boolean takes(Option option) {
    switch (option) {
      case VNODES:
        return this == RING;
      case SERVERS:
        return this == KETAMA;
      case ADOPT:
        return isConsistent() && this != KETAMA;
      case WEIGHTS:
        return this == SLOTS || this == RING || this == RENDEZVOUS;
      case HISTORY:
        return this == SLOTS;
      case MAP:
        return this == SLOTS || this == REDIS;
      case PIN:
        // A pinned key would no longer agree with its shard.
        return this != KETAMA && this != REDIS;
      default:
        return true;
    }
  }

  void checkTakes(Option option) {
    if (!takes(option)) {
      throw Syntax.refusal(
          "%s cannot %s, only %s",
          text(),
          option == Option.ADOPT ? "adopt a topic" : "take " + option.text(),
          String.join(", ", names(other -> other.takes(option))));
    }
  }

  Placement placement(int partitions, Options options) {
    if (this == KETAMA) {
      return new Ketama(partitions, options.servers());
    }
    if (this == REDIS) {
      return new Redis(partitions, options.map());
    }
    HashedPlacement unpinned = unpinned(partitions, options);
    return options.has(Option.PIN) ? new Pinned(unpinned, options.pins()) : unpinned;
  }

  private HashedPlacement unpinned(int partitions, Options options) {
    if (isFormula()) {
      return modulo(partitions);
    }
    Adoption adoption = options.adoption().orElse(null);
    if (adoption == null) {
      return own(partitions, options);
    }
    return partitions == adoption.count()
        ? adoption.placement()
        : new Adopted(adoption.placement(), own(partitions, options));
  }

  int maxPartitions(Options options) {
    switch (this) {
      case SLOTS:
      case RENDEZVOUS:
      case MAGLEV:
      case KETAMA:
        return MAX_PARTITIONS;
      case REDIS:
        return Redis.MAX_PARTITIONS;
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

  private Xxh3Placement own(int partitions, Options options) {
    switch (this) {
      case SLOTS:
        return new Slots(partitions, options);
      case JUMP:
        return new Jump(partitions);
      case RING:
        return new Ring(partitions, options.vnodes(), options.weights());
      case RENDEZVOUS:
        return new Rendezvous(partitions, options.weights());
      case MAGLEV:
        return new Maglev(partitions);
      default:
        throw new IllegalStateException(text() + " does not hash with XXH3");
    }
  }
}
