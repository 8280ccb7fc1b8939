package io.stayput.resize.state;

import io.stayput.resize.cluster.Writer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Gathers one thread's records for one partition, so that threads seldom meet at the writer. */
final class Parcel {
  private static final int BYTES = 32 << 10;
  private static final int RECORDS = 500;

  private final StoreMover.Out out;
  private List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
  private long bytes;

  Parcel(StoreMover.Out out) {
    this.out = out;
  }

  void add(ProducerRecord<byte[], byte[]> record) {
    records.add(record);
    bytes += Writer.bytes(record);
    if (bytes >= BYTES || records.size() == RECORDS) {
      send();
    }
  }

  void send() {
    if (!records.isEmpty()) {
      out.accept(records);
      records = new ArrayList<>();
      bytes = 0;
    }
  }
}
