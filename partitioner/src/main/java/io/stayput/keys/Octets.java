package io.stayput.keys;

import java.nio.ByteBuffer;

/** A field's value that is its own encoding. */
final class Octets {
  /** A field that its schema declares, and that is null. So is every field inside it. */
  static final Octets NULL = new Octets(new byte[0]);

  final byte[] bytes;
  final int length;

  Octets(byte[] bytes) {
    this(bytes, bytes.length);
  }

  Octets(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
  }

  /** Leaves the buffer's position alone, because the key may be sent again. */
  static Octets of(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return new Octets(bytes);
  }
}
