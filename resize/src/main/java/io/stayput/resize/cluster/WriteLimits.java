package io.stayput.resize.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.SnappyOutputStream;

/**
 * What a topic's config says about the records that its brokers accept.
 *
 * @param before how far a timestamp may lie in the past
 * @param after how far it may lie in the future
 * @param batchBytes the largest batch, both as it is sent and as it is stored
 * @param codec the topic's {@code compression.type}
 */
public record WriteLimits(Duration before, Duration after, int batchBytes, String codec) {
  /** The largest record that the engine's producer takes, before compression. */
  public static final int RECORD_BYTES = 64 << 20;

  private static final int BATCH_HEADER = 61;

  /** The most that a record's lengths and deltas take, and then those of each header. */
  private static final int RECORD_FRAMING = 36;

  private static final int HEADER_FRAMING = 10;

  static WriteLimits of(Config config) {
    return new WriteLimits(
        tolerance(config, TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG),
        tolerance(config, TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG),
        Integer.parseInt(config.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value()),
        config.get(TopicConfig.COMPRESSION_TYPE_CONFIG).value());
  }

  /** Brokers before 3.6 have one setting for both directions, and those before 4.0 obey it too. */
  private static Duration tolerance(Config config, String name) {
    return Duration.ofMillis(
        Stream.of(name, "message.timestamp.difference.max.ms")
            .map(config::get)
            .filter(Objects::nonNull)
            .mapToLong(entry -> Long.parseLong(entry.value()))
            .min()
            .orElse(Long.MAX_VALUE));
  }

  /** Whether a record with so many bytes of content, in so many headers, needs no closer look. */
  public boolean surelyFits(long bytes, int headers) {
    long plain = plainSize(bytes, headers);
    // Snappy, the worst, can grow its input by a sixth.
    return plain + plain / 5 + 64 <= Math.min(batchBytes, RECORD_BYTES);
  }

  /** The most that a batch of one such record takes without compression. */
  public static long plainSize(long bytes, int headers) {
    return BATCH_HEADER + RECORD_FRAMING + bytes + (long) headers * HEADER_FRAMING;
  }

  /**
   * The {@code max.message.bytes} that the record needs if it is sent with {@code sentAs}. A
   * producer splits a batch that is too large, so only the record alone must fit.
   */
  public long needed(ProducerRecord<byte[], byte[]> record, String sentAs) {
    try {
      byte[] encoded = encode(record);
      long sent = size(encoded, sentAs);
      return codec.equals("producer") ? sent : Math.max(sent, size(encoded, codec));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long size(byte[] encoded, String codec) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = compressing(codec, packed)) {
      out.write(encoded);
    }
    return (long) BATCH_HEADER + packed.size();
  }

  /** A batch's first record, to the byte: shifting it by one can change what a codec saves. */
  private static byte[] encode(ProducerRecord<byte[], byte[]> record) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    // No attributes, and no distance from the batch's timestamp and offset.
    body.write(new byte[3]);
    writeField(body, record.key());
    writeField(body, record.value());
    Header[] headers = record.headers().toArray();
    writeVarint(body, headers.length);
    for (Header header : headers) {
      writeField(body, header.key().getBytes(UTF_8));
      writeField(body, header.value());
    }
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    writeField(whole, body.toByteArray());
    return whole.toByteArray();
  }

  private static void writeField(OutputStream out, byte @Nullable [] bytes) throws IOException {
    writeVarint(out, bytes == null ? -1 : bytes.length);
    out.write(bytes == null ? new byte[0] : bytes);
  }

  private static void writeVarint(OutputStream out, int value) throws IOException {
    int zigzag = (value << 1) ^ (value >> 31);
    for (; zigzag >= 0x80; zigzag >>>= 7) {
      out.write(zigzag | 0x80);
    }
    out.write(zigzag);
  }

  /** The streams that Kafka uses, at its default levels. Its own wrappers are internal. */
  private static OutputStream compressing(String codec, OutputStream out) throws IOException {
    return switch (codec) {
      case "zstd" -> new BufferedOutputStream(new ZstdOutputStreamNoFinalizer(out));
      case "gzip" -> new GZIPOutputStream(out);
      case "lz4" -> new LZ4FrameOutputStream(out, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB);
      case "snappy" -> new SnappyOutputStream(out);
      default -> out;
    };
  }
}
