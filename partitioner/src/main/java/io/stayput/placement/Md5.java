package io.stayput.placement;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** A thread's MD5 digest, reused so that a sum allocates nothing. */
final class Md5 {
  static final int WORDS = 4;

  private static final ThreadLocal<Md5> OF_THREAD = ThreadLocal.withInitial(Md5::new);

  private final MessageDigest digest;
  private final byte[] sum = new byte[WORDS * Integer.BYTES];
  private final ByteBuffer words = ByteBuffer.wrap(sum).order(LITTLE_ENDIAN);

  private Md5() {
    try {
      digest = MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("ketama needs MD5, which this JVM lacks.", e);
    }
  }

  /** The result holds until the thread's next call. */
  static Md5 of(byte[] bytes, int offset, int length) {
    Md5 md5 = OF_THREAD.get();
    md5.digest.update(bytes, offset, length);
    try {
      md5.digest.digest(md5.sum, 0, md5.sum.length);
    } catch (DigestException e) {
      throw new AssertionError("The array fits a sum.", e);
    }
    return md5;
  }

  int word(int index) {
    return words.getInt(index * Integer.BYTES);
  }
}
