package io.stayput.resize.store;

import io.stayput.placement.Placement;
import io.stayput.resize.Refusal;
import io.stayput.resize.cluster.Names;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A user's function from changelog key to record key, for a store with keys of its own. */
record KeyExtractor(String text, Function<byte[], byte @Nullable []> function)
    implements KeyReading {
  @SuppressWarnings("unchecked") // A function of other types fails on the first key.
  static KeyExtractor load(String className) {
    try {
      // The name may come from the journal, so nothing of the class runs unless it is a function.
      Class<?> type = Class.forName(className, false, KeyExtractor.class.getClassLoader());
      Object instance = type.asSubclass(Function.class).getConstructor().newInstance();
      return new KeyExtractor(className, (Function<byte[], byte @Nullable []>) instance);
    } catch (InvocationTargetException | ExceptionInInitializerError e) {
      throw new Refusal(
          "Key extractor %s failed to start: %s. Fix it and run the command again.",
          className, String.valueOf(e.getCause()));
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      throw new Refusal(
          "'%s' is neither a store kind (%s) nor a public class on CLASSPATH that implements"
              + " Function<byte[], byte[]> (%s).",
          className,
          Arrays.stream(StoreKind.values()).map(StoreKind::text).collect(Collectors.joining(", ")),
          e);
    }
  }

  @Override
  public int place(byte[] changelogKey, Placement placement) {
    byte[] key;
    try {
      key = function.apply(changelogKey.clone());
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      throw new Refusal(
          "Key extractor %s failed on the key %s: %s. Fix it and run the command again.",
          text, Names.key(changelogKey), e);
    }
    return key == null ? UNREADABLE : placement.partition(key);
  }
}
