package io.stayput.placement;

/** Jump consistent hash (Lamping and Veach, arXiv:1406.2294), bit for bit. It needs no table. */
final class Jump extends ConsistentPlacement {
  /*
   * The paper's loop ends after a random number of jumps, so the processor mispredicts its exit for
   * nearly every key. This one makes as many jumps as most keys need, ignores those that overshoot,
   * and looks at the outcome only then. Whole numbers below 2^53 are exact as doubles, so staying in
   * doubles between jumps changes no answer.
   */

  private static final long MULTIPLIER = 2862933555777941757L;

  private final int blindJumps;

  Jump(int partitions) {
    super(partitions);
    double mean = Math.log(partitions) + 0.58;
    blindJumps = (int) (mean + Math.sqrt(mean));
  }

  @Override
  int ownerOf(long hash) {
    long state = hash;
    long owner = 0;
    double bucket = 0;
    int blind = blindJumps;
    long inRange;
    do {
      state = state * MULTIPLIER + 1;
      bucket = Math.floor((bucket + 1) * (0x1p31 / (double) ((state >>> 33) + 1)));
      long next = (long) bucket;
      inRange = (next - partitions()) >> 63;
      owner ^= (owner ^ next) & inRange;
    } while (--blind > 0 || inRange != 0);
    return (int) owner;
  }
}
