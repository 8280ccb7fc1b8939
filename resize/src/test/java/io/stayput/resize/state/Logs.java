package io.stayput.resize.state;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.record.TimestampType;

/** A changelog as plain lists: the model that the state classes are compared with. */
final class Logs {
  private final List<List<Entry>> partitions = new ArrayList<>();

  Logs(int count) {
    IntStream.range(0, count).forEach(p -> partitions.add(new ArrayList<>()));
  }

  /** A tombstone, an empty value or one of any length, some with a header. */
  static Entry entry(Random random, byte[] key) {
    byte[] value =
        random.nextInt(5) == 0 ? null : new byte[random.nextInt(1 << random.nextInt(12))];
    if (value != null) {
      random.nextBytes(value);
    }
    var record = new ProducerRecord<>("", key, value);
    if (random.nextBoolean()) {
      record.headers().add("zür", random.nextBoolean() ? null : key);
    }
    return new Entry(key, value, random.nextInt(1_000), record.headers().toArray());
  }

  static String text(Entry entry) {
    return Arrays.toString(entry.key())
        + " "
        + (entry.value() == null ? null : Base64.getEncoder().encodeToString(entry.value()))
        + " @"
        + entry.timestamp()
        + Stream.of(entry.headers())
            .map(header -> header.key() + Arrays.toString(header.value()))
            .toList();
  }

  void append(int partition, Entry entry) {
    partitions.get(partition).add(entry);
  }

  void appendAll(List<ProducerRecord<byte[], byte[]>> records) {
    records.forEach(this::append);
  }

  void append(ProducerRecord<byte[], byte[]> record) {
    append(
        record.partition(),
        new Entry(record.key(), record.value(), record.timestamp(), record.headers().toArray()));
  }

  List<Entry> records(int partition) {
    return partitions.get(partition);
  }

  List<Entry> live(int partition) {
    Map<ByteBuffer, Entry> live = new HashMap<>();
    records(partition)
        .forEach(
            entry ->
                live.compute(
                    ByteBuffer.wrap(entry.key()),
                    (key, old) -> entry.value() == null ? null : entry));
    return List.copyOf(live.values());
  }

  void compact(int partition) {
    partitions.set(partition, new ArrayList<>(live(partition)));
  }

  /** Gives the store what it has not read yet. */
  void feed(StoreState store) {
    for (int partition = 0; partition < partitions.size(); partition++) {
      Ledger ledger = store.ledger(partition);
      List<ConsumerRecord<byte[], byte[]>> unread = new ArrayList<>();
      for (int offset = (int) ledger.nextOffset(); offset < records(partition).size(); offset++) {
        Entry entry = records(partition).get(offset);
        unread.add(
            new ConsumerRecord<>(
                store.topic(),
                partition,
                offset,
                entry.timestamp(),
                TimestampType.CREATE_TIME,
                0,
                0,
                entry.key(),
                entry.value(),
                entry.toRecord(store.topic(), partition).headers(),
                Optional.empty()));
      }
      ledger.apply(unread);
      ledger.readUpTo(records(partition).size());
    }
  }
}
