package io.stayput.resize.cluster;

import io.stayput.keys.DeserializerException;
import io.stayput.placement.UnreadableKeyException;
import io.stayput.resize.Refusal;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;

/** Waiting for Kafka's futures, and for conditions. */
public final class Calls {
  private static final Duration RETRY_LIMIT = Duration.ofSeconds(60);

  private Calls() {}

  /** Returns the future's value, or throws what made it fail. */
  public static <T> T get(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new KafkaException(e.getCause());
    }
  }

  /** Repeats a call while brokers have not yet heard of a change, or a leader is moving. */
  public static <T> T retrying(Supplier<T> call) {
    long deadline = System.nanoTime() + RETRY_LIMIT.toNanos();
    while (true) {
      try {
        return call.get();
      } catch (RetriableException e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        sleep(Duration.ofMillis(10));
      }
    }
  }

  public static void sleep(Duration duration) {
    try {
      TimeUnit.NANOSECONDS.sleep(duration.toNanos());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /** Turns the failures that an operator can act on into refusals. */
  public static RuntimeException explain(RuntimeException failure) {
    if (failure instanceof UnreadableKeyException || failure instanceof DeserializerException) {
      return new Refusal("%s", failure.getMessage());
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof ProducerFencedException
          || cause instanceof InvalidProducerEpochException
          || cause instanceof InvalidTxnStateException) {
        return new Refusal(
            "This run can no longer write: another run took over, or this one stalled. Nothing is"
                + " lost. See 'stayput status', and run the same command again if nothing else is running.");
      }
      if (cause instanceof AuthenticationException) {
        return new Refusal(
            "Could not log in to the cluster: %s. Check --command-config.", cause.getMessage());
      }
      if (cause instanceof AuthorizationException) {
        return new Refusal(
            "A permission is missing: %s docs/resize.md lists the ACLs to grant.",
            cause.getMessage());
      }
      if (cause instanceof RecordTooLargeException) {
        return new Refusal(
            "The broker refused a record: %s Raise the topic's max.message.bytes and run the same"
                + " command again.",
            cause.getMessage());
      }
    }
    return failure;
  }
}
