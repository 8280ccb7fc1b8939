package io.stayput.resize.store;

import io.stayput.control.InternalTopics;
import io.stayput.placement.Placement;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The changelog key formats of Kafka Streams' own stores. */
public enum StoreKind implements KeyReading {
  /** key */
  KEY_VALUE(0, 0, key -> true),
  /** key, with every version of it kept */
  VERSIONED(0, 0, key -> true),
  /** key, time(8), sequence(4) */
  WINDOW(0, 12, key -> isTime(key, key.length - 12) && key[key.length - 4] >= 0),
  /** key, end(8), start(8) */
  SESSION(0, 16, key -> isTime(key, key.length - 16) && isTime(key, key.length - 8)),
  /** time(8), side(1), key */
  OUTER_JOIN(9, 0, key -> isTime(key, 0) && (key[8] == 0 || key[8] == 1)),
  /** key, start(8) */
  WINDOWED_SUPPRESS(0, 8, key -> isTime(key, key.length - 8)),
  /** 0x00, time(8), key, sequence(4) */
  GRACE_BUFFER(9, 4, key -> key[0] == 0 && isTime(key, 1) && key[key.length - 4] >= 0),
  /** length(4), foreign key, primary key */
  SUBSCRIPTION(4, 0, Subscriptions::isKey) {
    @Override
    int length(byte[] key) {
      return Subscriptions.foreignKeyLength(key);
    }
  };

  private final int before;
  private final int after;

  @SuppressWarnings("ImmutableEnumChecker") // The predicates hold no state.
  private final Predicate<byte[]> wellFormed;

  StoreKind(int before, int after, Predicate<byte[]> wellFormed) {
    this.before = before;
    this.after = after;
    this.wellFormed = wellFormed;
  }

  /** The kinds that a changelog of this name can be. Only its data tells them apart. */
  public static List<KeyReading> candidates(String changelog, Collection<String> repartitions) {
    return InternalTopics.isSubscriptions(changelog, repartitions)
        ? List.of(SUBSCRIPTION)
        : List.of(KEY_VALUE, WINDOW, SESSION, OUTER_JOIN, WINDOWED_SUPPRESS, GRACE_BUFFER);
  }

  @Override
  public int place(byte[] key, Placement placement) {
    return isReadable(key) ? placement.partition(key, before, length(key)) : UNREADABLE;
  }

  /** A copy of the part of the key that decides its partition, or null if it is of another kind. */
  public byte @Nullable [] recordKey(byte[] key) {
    return isReadable(key) ? Arrays.copyOfRange(key, before, before + length(key)) : null;
  }

  private boolean isReadable(byte[] key) {
    return key.length >= before + after && wellFormed.test(key);
  }

  @Override
  public String text() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Whether this is a {@link #WINDOW} key of a store that keeps duplicates, as join stores do. */
  public static boolean isNumbered(byte[] key) {
    return WINDOW.isReadable(key) && ByteBuffer.wrap(key).getInt(key.length - 4) != 0;
  }

  int length(byte[] key) {
    return key.length - before - after;
  }

  /** Allows even nanoseconds since 1970, and rules out printable text. */
  private static boolean isTime(byte[] key, int offset) {
    return key[offset] >= 0 && key[offset] < ' ';
  }
}
