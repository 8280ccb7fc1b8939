package io.stayput.resize.store;

import io.stayput.placement.Placement;
import io.stayput.resize.Refusal;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** A user's function from changelog key to record key, for a store with keys of its own. */
record KeyExtractor(String text, Function<byte[], byte @Nullable []> function)
    implements KeyReading {
  @SuppressWarnings("unchecked") // A function of other types fails on the first key.
  static KeyExtractor load(String className) {
    try {
      Object instance = Class.forName(className).getConstructor().newInstance();
      return new KeyExtractor(className, (Function<byte[], byte @Nullable []>) instance);
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      throw new Refusal(
          "'%s' is neither a store kind (%s) nor a public class on CLASSPATH that implements"
              + " Function<byte[], byte[]> (%s).",
          className,
          Arrays.stream(StoreKind.values()).map(StoreKind::text).collect(Collectors.joining(", ")),
          e.getClass().getSimpleName());
    }
  }

  @Override
  public int place(byte[] changelogKey, Placement placement) {
    byte[] key;
    try {
      key = function.apply(changelogKey.clone());
    } catch (RuntimeException e) {
      throw new Refusal(
          "Key extractor %s failed on the key %s: %s. Fix it and run the command again.",
          text, Bytes.wrap(changelogKey), e);
    }
    return key == null ? UNREADABLE : placement.partition(key);
  }
}
