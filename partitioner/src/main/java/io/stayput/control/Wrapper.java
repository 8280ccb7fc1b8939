package io.stayput.control;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Wraps a Kafka client in a proxy, which unlike a subclass fits every release of its interface. */
public final class Wrapper {
  private static final Object[] NO_ARGUMENTS = {};

  /** Sees each call of the wrapped client. */
  public interface Handler {
    /** Returns the call's result. {@code call} makes it on the client, with {@code arguments}. */
    @Nullable Object handle(String method, Object[] arguments, Supplier<@Nullable Object> call);
  }

  private Wrapper() {}

  /** {@code onClose} runs once, after the client's first {@code close}. */
  public static <T> T of(Class<T> type, T client, Runnable onClose, Handler handler) {
    AtomicBoolean open = new AtomicBoolean(true);
    InvocationHandler dispatch =
        (proxy, method, given) -> {
          if (method.getDeclaringClass() == Object.class && method.getName().equals("equals")) {
            return proxy == given[0];
          }
          Object[] arguments = given == null ? NO_ARGUMENTS : given;
          try {
            return handler.handle(
                method.getName(), arguments, () -> invoke(client, method, arguments));
          } finally {
            if (method.getName().equals("close") && open.getAndSet(false)) {
              onClose.run();
            }
          }
        };
    return type.cast(
        Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, dispatch));
  }

  private static @Nullable Object invoke(Object client, Method method, Object[] arguments) {
    try {
      return method.invoke(client, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error) {
        throw (Error) e.getCause();
      }
      throw e.getCause() instanceof RuntimeException
          ? (RuntimeException) e.getCause()
          : new KafkaException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
