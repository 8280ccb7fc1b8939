package io.stayput.resize.state;

/** A set of live entries, as their number and the sum of their hashes. */
public record Digest(long entries, long sum) {
  static final Digest EMPTY = new Digest(0, 0);

  Digest plus(Digest other) {
    return new Digest(entries + other.entries, sum + other.sum);
  }
}
