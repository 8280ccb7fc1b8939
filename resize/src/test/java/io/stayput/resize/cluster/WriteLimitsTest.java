package io.stayput.resize.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

class WriteLimitsTest {
  @Property(tries = 40, seed = "7")
  void aRecordNeedsWhatKafkasOwnBatchOfItTakes(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] value = new byte[random.nextInt(1 << random.nextInt(20))];
    int letters = 1 << random.nextInt(9);
    for (int at = 0; at < value.length; at++) {
      value[at] = (byte) random.nextInt(letters);
    }
    var record = new ProducerRecord<>("topic", new byte[random.nextInt(200)], value);
    int headers = random.nextInt(3);
    for (int header = 0; header < headers; header++) {
      record.headers().add("zür", header == 0 ? null : record.key());
    }
    long content = Writer.bytes(record) + 4L * headers;

    for (String codec : List.of("none", "gzip", "snappy", "lz4", "zstd")) {
      int batch =
          MemoryRecords.withRecords(
                  Compression.of(codec).build(),
                  new SimpleRecord(1, record.key(), value, record.headers().toArray()))
              .sizeInBytes();
      WriteLimits tooLow = new WriteLimits(Duration.ZERO, Duration.ZERO, batch - 1, "producer");

      assertThat(tooLow.needed(record, codec)).as(codec).isEqualTo(batch);
      assertThat(tooLow.surelyFits(content, headers)).as(codec).isFalse();
    }
  }
}
