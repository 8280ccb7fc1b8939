package io.stayput.placement;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The options of a layout, in the order of its canonical text. */
enum Option {
  VNODES("ring vnodes=256"),
  ADOPT("slots adopt=murmur2:12"),
  KEY("slots key=tenant,id"),
  PARTITIONS("slots partitions=8");

  private final String example;

  Option(String example) {
    this.example = example;
  }

  static Optional<Option> named(String name) {
    return Arrays.stream(values()).filter(each -> each.text().equalsIgnoreCase(name)).findAny();
  }

  String text() {
    return name().toLowerCase(Locale.ROOT);
  }

  String example() {
    return example;
  }
}
