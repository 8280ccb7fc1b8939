package io.stayput.resize.engine;

import java.util.Locale;

/** The phases of a resize, in order. One with nothing to wait for skips some. Names are stored. */
enum Phase {
  GROW,
  COPY,
  CUT,
  DRAIN,
  FREEZE,
  TOMBSTONE,
  VERIFY,
  RELEASE,
  DONE,
  ABORTED;

  String text() {
    return name().toLowerCase(Locale.ROOT);
  }
}
