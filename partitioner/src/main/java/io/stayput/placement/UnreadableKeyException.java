package io.stayput.placement;

/** A key lacks the part that its layout's {@code key=} names. Trying again cannot help. */
public final class UnreadableKeyException extends IllegalArgumentException {
  public UnreadableKeyException(String message) {
    super(message);
  }
}
