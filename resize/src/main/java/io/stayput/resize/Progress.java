package io.stayput.resize;

/** Hears what the engine is doing. It is called from several threads. */
public interface Progress {
  Progress NONE = (description, total) -> {};

  /** A step begins. {@code total} is what its advances add up to, or 0 if that is unknown. */
  void step(String description, long total);

  default void advance(long amount) {}
}
