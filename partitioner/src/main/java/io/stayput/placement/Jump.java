package io.stayput.placement;

/** Jump consistent hash (Lamping and Veach, arXiv:1406.2294), bit for bit. It needs no table. */
final class Jump extends Xxh3Placement {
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
    // A key needs about ln(n) + 0.58 jumps, give or take the root of that; the first is free.
    double mean = Math.log(partitions) + 0.58;
    blindJumps = (int) (mean + Math.sqrt(mean)) - 1;
  }

  @Override
  int ownerOf(long hash) {
    long state = hash * MULTIPLIER + 1;
    long owner = 0;
    double next = Math.floor(stride(state));
    for (int blind = blindJumps; blind > 0 || next < partitions(); blind--) {
      long bucket = (long) next;
      owner ^= (owner ^ bucket) & ((bucket - partitions()) >> 63);
      state = state * MULTIPLIER + 1;
      next = Math.floor((next + 1) * stride(state));
    }
    return (int) owner;
  }

  private static double stride(long state) {
    return 0x1p31 / (double) ((state >>> 33) + 1);
  }
}
