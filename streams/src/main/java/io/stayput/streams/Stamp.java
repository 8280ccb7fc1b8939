package io.stayput.streams;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What the group's leader knew when it made an assignment. It travels behind Kafka's own bytes,
 * which an instance without this supplier reads as ever, and so stays with an assignment that the
 * broker hands to a returning static member.
 */
final class Stamp {
  static final Stamp NONE = new Stamp(-1, false, 0);

  private static final long MAGIC = 0x5374_6179_7075_7401L;
  private static final int BYTES = 3 * Long.BYTES + 1;

  /** The id of the signal that the assignment answers. */
  final long signal;

  /** Whether the assignment is only right during a resize. */
  final boolean temporary;

  /** How far the leader had read the control topic. */
  final long controlOffset;

  Stamp(long signal, boolean temporary, long controlOffset) {
    this.signal = signal;
    this.temporary = temporary;
    this.controlOffset = controlOffset;
  }

  ByteBuffer appendTo(ByteBuffer userData) {
    ByteBuffer stamped =
        ByteBuffer.allocate(userData.remaining() + BYTES).put(userData.duplicate());
    return stamped
        .putLong(signal)
        .put((byte) (temporary ? 1 : 0))
        .putLong(controlOffset)
        .putLong(MAGIC)
        .flip();
  }

  /** {@link #NONE} if the leader does not use this supplier. */
  static Stamp of(@Nullable ByteBuffer userData) {
    if (userData == null
        || userData.remaining() < BYTES
        || userData.getLong(userData.limit() - Long.BYTES) != MAGIC) {
      return NONE;
    }
    ByteBuffer stamp = userData.duplicate().position(userData.limit() - BYTES);
    return new Stamp(stamp.getLong(), stamp.get() != 0, stamp.getLong());
  }
}
