package io.stayput.benchmarks.resize;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.stayput.placement.Placement;
import io.stayput.resize.store.StoreKind;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.SplittableRandom;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A kind and size of changelog, with records in the formats that Kafka Streams writes. */
enum Shape {
  KEY_VALUE(StoreKind.KEY_VALUE),
  VERSIONED(StoreKind.VERSIONED),
  WINDOW(StoreKind.WINDOW),
  SESSION(StoreKind.SESSION),
  OUTER_JOIN(StoreKind.OUTER_JOIN),
  SUPPRESS(StoreKind.WINDOWED_SUPPRESS),
  SUBSCRIPTION(StoreKind.SUBSCRIPTION),
  VALUES_1KB(StoreKind.KEY_VALUE, 1_000, 50_000, Bench.FROM, Bench.TO),
  VALUES_100KB(StoreKind.KEY_VALUE, 100_000, 500, Bench.FROM, Bench.TO),
  PARTITIONS_1000(StoreKind.KEY_VALUE, 100, 100_000, 750, 1_000);

  /** The windows, versions or primary keys of one record key. */
  static final int RECORDS_PER_KEY = 5;

  final StoreKind kind;
  final int valueBytes;

  /** Those of the small input. */
  final int records;

  final int from;
  final int to;

  Shape(StoreKind kind) {
    this(kind, 100, 100_000, Bench.FROM, Bench.TO);
  }

  Shape(StoreKind kind, int valueBytes, int records, int from, int to) {
    this.kind = kind;
    this.valueBytes = valueBytes;
    this.records = records;
    this.from = from;
    this.to = to;
  }

  String text() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static byte[] key(int number) {
    return ("key-" + number).getBytes(UTF_8);
  }

  ProducerRecord<byte[], byte[]> record(
      String topic, Placement placement, int number, long time, SplittableRandom random) {
    byte[] key = key(kind == StoreKind.KEY_VALUE ? number : number / RECORDS_PER_KEY);
    byte[] primary = ("order-" + number).getBytes(UTF_8);
    int partition = placement.partition(key);
    ByteBuffer stored = ByteBuffer.allocate(64);
    switch (kind) {
      case WINDOW -> stored.put(key).putLong(time).putInt(0);
      case SESSION -> stored.put(key).putLong(time).putLong(time - 1_000);
      case OUTER_JOIN -> stored.putLong(time).put((byte) 1).put(key);
      case WINDOWED_SUPPRESS -> stored.put(key).putLong(time);
      case SUBSCRIPTION -> stored.putInt(key.length).put(key).put(primary);
      default -> stored.put(key);
    }
    byte[] value =
        switch (kind) {
          case WINDOWED_SUPPRESS -> buffered(digits(random), partition, time);
          case SUBSCRIPTION -> subscription(primary, placement.partition(primary));
          default -> digits(random);
        };
    var record = new ProducerRecord<>(topic, partition, time, filled(stored), value);
    if (kind == StoreKind.WINDOWED_SUPPRESS) {
      record.headers().add("v", new byte[] {3});
    }
    return record;
  }

  /** Random octal digits, which compress to about two fifths. */
  private byte[] digits(SplittableRandom random) {
    byte[] value = new byte[valueBytes];
    random.nextBytes(value);
    for (int at = 0; at < value.length; at++) {
      value[at] = (byte) ('0' + (value[at] & 7));
    }
    return value;
  }

  /** A record's context without a topic or headers, no earlier values, the value and its time. */
  private static byte[] buffered(byte[] value, int partition, long time) {
    ByteBuffer entry = ByteBuffer.allocate(value.length + 64);
    entry.putLong(time).putLong(0).putInt(0).putInt(partition).putInt(0).putInt(-1).putInt(-1);
    return filled(entry.putInt(value.length).put(value).putLong(time));
  }

  /** Version 1, an instruction, a hash, and the primary key with its partition. */
  private static byte[] subscription(byte[] primary, int partition) {
    ByteBuffer entry = ByteBuffer.allocate(64).put((byte) 1).put((byte) 2).put(new byte[16]);
    return filled(entry.put(primary).putInt(partition));
  }

  private static byte[] filled(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.position()];
    buffer.get(0, bytes);
    return bytes;
  }
}
