package io.stayput.placement;

/** The top 16 bits of the hash name one of 65,536 slots, and a table names the slot's owner. */
final class Slots extends Xxh3Placement {
  /*
   * Picture the slots in a row, dealt out in turn: with n partitions, the slot at position x
   * belongs to partition x % n, as its (x / n)th. With one partition, slot s is at position s.
   * Partition n joins by taking the last SLOTS / (n + 1) slots of the row, in order. The others keep
   * their remaining slots in order, which makes the row of n + 1. So shares differ by at most one
   * slot, no slot passes between old partitions, and building costs SLOTS * ln(n) steps.
   */

  static final int SLOTS = 1 << 16;

  private final char[] owners;

  Slots(int partitions, Options options) {
    super(partitions);
    owners = options.map().overwrite(options.history().owners(options.weights(), partitions));
  }

  static char[] evenOwners(int partitions) {
    char[] owners = new char[SLOTS];
    char[][] slotsOf = new char[partitions][];
    slotsOf[0] = new char[SLOTS];
    for (int slot = 0; slot < SLOTS; slot++) {
      slotsOf[0][slot] = (char) slot;
    }
    for (int added = 1; added < partitions; added++) {
      char[] taken = new char[SLOTS / (added + 1)];
      for (int i = 0; i < taken.length; i++) {
        int position = SLOTS - taken.length + i;
        taken[i] = slotsOf[position % added][position / added];
        owners[taken[i]] = (char) added;
      }
      slotsOf[added] = taken;
    }
    return owners;
  }

  @Override
  int ownerOf(long hash) {
    return owners[slotOf(hash)];
  }

  static int slotOf(long hash) {
    return (int) (hash >>> 48);
  }
}
