package io.stayput.keys;

import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The user's deserializer, made safe for many threads. */
/*
 * Kafka calls a deserializer from one thread, so an instance is used under a lock. Each instance
 * fetches schemas for itself, so there are few, and another is made only when all are busy.
 */
final class Decoder implements AutoCloseable {
  private static final int MAX_INSTANCES = 8;

  private final Class<?> type;
  private final Map<String, ?> settings;
  private final Diagnosis diagnosis;
  private final Slot[] slots =
      new Slot[Math.min(MAX_INSTANCES, Runtime.getRuntime().availableProcessors())];

  /** Makes the first instance, so that wrong settings fail here. */
  Decoder(Object named, Map<String, ?> settings) {
    this.settings = settings;
    this.diagnosis = new Diagnosis(settings);
    try {
      type = (Class<?>) ConfigDef.parseType(KeyReader.DESERIALIZER, named, ConfigDef.Type.CLASS);
    } catch (RuntimeException | LinkageError e) {
      throw new DeserializerException(
          String.format(
              "%s names a class that cannot be loaded (%s). Put its jar, and those that it needs,"
                  + " on the class path; the command line reads CLASSPATH.",
              KeyReader.DESERIALIZER, diagnosis.describe(e)));
    }
    for (int i = 0; i < slots.length; i++) {
      slots[i] = new Slot();
    }
    slots[0].instance = create();
  }

  private Deserializer<?> create() {
    try {
      Deserializer<?> instance = Utils.newInstance(type.asSubclass(Deserializer.class));
      instance.configure(settings, true);
      return instance;
    } catch (RuntimeException | LinkageError e) {
      throw new DeserializerException(
          String.format(
              "%s=%s did not start (%s). It must be a Kafka Deserializer, with its jars on the"
                  + " class path and its settings, such as schema.registry.url, in the same config.",
              KeyReader.DESERIALIZER, type.getName(), diagnosis.describe(e)));
    }
  }

  /**
   * Returns the encoding of the key's fields. The object is read under the lock, because a
   * deserializer may reuse it.
   *
   * @throws FieldException if the bytes are at fault
   */
  Output encode(String topic, byte[] key, FieldEncoding encoding) {
    Slot slot = lockOne();
    try {
      if (slot.instance == null) {
        slot.instance = create();
      }
      return encoding.of(decode(slot.instance, topic, key));
    } finally {
      slot.lock.unlock();
    }
  }

  private Object decode(Deserializer<?> instance, String topic, byte[] key) {
    Object decoded;
    try {
      decoded = instance.deserialize(topic, key);
    } catch (RuntimeException e) {
      if (Diagnosis.isOutage(e)) {
        throw new DeserializerException(
            String.format(
                "%s could not get the schema of a key of %s (%s). Check that the registry is up,"
                    + " and its address and credentials; then try again.",
                type.getName(), topic, diagnosis.describe(e)));
      }
      throw new FieldException(type.getName() + " rejects it (" + diagnosis.describe(e) + ")");
    }
    if (decoded == null) {
      throw new FieldException(type.getName() + " reads it as null");
    }
    return decoded;
  }

  @SuppressWarnings("LockNotBeforeTry") // The caller unlocks.
  private Slot lockOne() {
    for (Slot slot : slots) {
      if (slot.lock.tryLock()) {
        return slot;
      }
    }
    Slot slot = slots[Math.floorMod(Thread.currentThread().hashCode(), slots.length)];
    slot.lock.lock();
    return slot;
  }

  @Override
  public void close() {
    for (Slot slot : slots) {
      slot.lock.lock();
      try {
        Utils.closeQuietly(slot.instance, "key deserializer");
        slot.instance = null;
      } finally {
        slot.lock.unlock();
      }
    }
  }

  private static final class Slot {
    final ReentrantLock lock = new ReentrantLock();
    @Nullable Deserializer<?> instance;
  }
}
