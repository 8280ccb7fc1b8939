package io.stayput.placement;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A layout's parsed options, each of which prints as its canonical text. Immutable. */
final class Options {
  static final Options NONE = new Options(new EnumMap<>(Option.class));

  private final Map<Option, Object> values;

  private Options(Map<Option, Object> values) {
    this.values = values;
  }

  /** A null value, or one that prints as nothing, is the default and leaves the option out. */
  Options with(Option option, @Nullable Object value) {
    Map<Option, Object> changed = new EnumMap<>(values);
    changed.compute(
        option, (name, old) -> value == null || value.toString().isEmpty() ? null : value);
    return new Options(changed);
  }

  boolean has(Option option) {
    return values.containsKey(option);
  }

  int vnodes() {
    return get(Option.VNODES, Integer.class).orElse(Ring.DEFAULT_VNODES);
  }

  Optional<Adoption> adoption() {
    return get(Option.ADOPT, Adoption.class);
  }

  Optional<KeyPart> key() {
    return get(Option.KEY, KeyPart.class);
  }

  Servers servers() {
    return get(Option.SERVERS, Servers.class).orElse(Servers.NUMBERED);
  }

  Weights weights() {
    return get(Option.WEIGHTS, Weights.class).orElse(Weights.EQUAL);
  }

  History history() {
    return get(Option.HISTORY, History.class).orElse(History.NONE);
  }

  SlotMap map() {
    return get(Option.MAP, SlotMap.class).orElse(SlotMap.NONE);
  }

  Pins pins() {
    return get(Option.PIN, Pins.class).orElse(Pins.NONE);
  }

  /** Returns how many partitions it takes to have all that pins and the map name. */
  int partitionsNamed() {
    return Math.max(pins().partitionsNeeded(), map().partitionsNeeded());
  }

  OptionalInt partitions() {
    return get(Option.PARTITIONS, Integer.class).map(OptionalInt::of).orElse(OptionalInt.empty());
  }

  private <T> Optional<T> get(Option option, Class<T> type) {
    return Optional.ofNullable(type.cast(values.get(option)));
  }

  /** Each option follows a space. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    values.forEach(
        (option, value) -> text.append(' ').append(option.text()).append('=').append(value));
    return text.toString();
  }
}
