package io.stayput.placement;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The options of a layout, in the order of its canonical text. */
enum Option {
  VNODES("ring vnodes=256"),
  SERVERS("ketama servers=10.0.0.1:11211,10.0.0.2:11211"),
  ADOPT("slots adopt=murmur2:12"),
  KEY("slots key=tenant,id"),
  WEIGHTS("ring weights=2:1.5,3:0"),
  HISTORY("slots weights=3:2 history=12"),
  MAP("redis map=0-8191:0,8192-16383:1"),
  PIN("slots pin=acme:3,big%20corp:5"),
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
