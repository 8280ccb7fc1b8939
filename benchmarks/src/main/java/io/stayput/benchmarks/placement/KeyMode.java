package io.stayput.benchmarks.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.message.RawMessageEncoder;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;

/**
 * A way to use {@code key=} on keys of a tenant and an id. Its peer is what one writes without
 * Stayput: a partitioner for that one key type, which joins the fields and applies murmur2.
 */
public enum KeyMode {
  /** The peer hashes all of the bytes, as Kafka does by default. */
  SKIP_FRAMING("skip:confluent"),
  AVRO_OBJECT("tenant,id"),
  PROTOBUF_OBJECT("name,number"),
  JSON_OBJECT("tenant,id"),
  /** Both sides decode first, with the schema at hand. */
  AVRO_BYTES("tenant,id");

  private static final int HEADER = 5;
  private static final Schema SCHEMA =
      SchemaBuilder.record("Key").fields().requiredString("tenant").requiredInt("id").endRecord();
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Avro AVRO = new Avro();

  final String option;

  KeyMode(String option) {
    this.option = option;
  }

  Object key(String tenant, int id) {
    return switch (this) {
      case SKIP_FRAMING, AVRO_BYTES -> bytes(tenant, id);
      case AVRO_OBJECT -> record(tenant, id);
      // Any generated message with a string and a number will do.
      case PROTOBUF_OBJECT -> Field.newBuilder().setName(tenant).setNumber(id).build();
      case JSON_OBJECT -> JSON.createObjectNode().put("tenant", tenant).put("id", id);
    };
  }

  int peersHash(Object key, byte[] bytes) {
    return Utils.murmur2(
        switch (this) {
          case SKIP_FRAMING -> bytes;
          case AVRO_OBJECT -> joined((GenericRecord) key);
          case AVRO_BYTES -> joined(AVRO.deserialize("", bytes));
          case PROTOBUF_OBJECT ->
              (((Field) key).getName() + "|" + ((Field) key).getNumber()).getBytes(UTF_8);
          case JSON_OBJECT ->
              (((JsonNode) key).get("tenant").textValue()
                      + "|"
                      + ((JsonNode) key).get("id").intValue())
                  .getBytes(UTF_8);
        });
  }

  private static byte[] joined(GenericRecord key) {
    return (key.get("tenant") + "|" + key.get("id")).getBytes(UTF_8);
  }

  private static GenericRecord record(String tenant, int id) {
    return new GenericRecordBuilder(SCHEMA).set("tenant", tenant).set("id", id).build();
  }

  static byte[] bytes(String tenant, int id) {
    try {
      ByteBuffer payload =
          new RawMessageEncoder<>(GenericData.get(), SCHEMA).encode(record(tenant, id));
      return ByteBuffer.allocate(HEADER + payload.remaining())
          .put((byte) 0)
          .putInt(1)
          .put(payload)
          .array();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A registry's deserializer once it has fetched the schema. */
  public static final class Avro implements Deserializer<GenericRecord> {
    private final GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>(SCHEMA);

    @Override
    public GenericRecord deserialize(String topic, byte[] key) {
      try {
        return reader.read(
            null, DecoderFactory.get().binaryDecoder(key, HEADER, key.length - HEADER, null));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
