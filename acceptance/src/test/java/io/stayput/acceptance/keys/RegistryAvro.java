package io.stayput.acceptance.keys;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.message.RawMessageEncoder;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.avro.AvroSchema;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.CachedSchemaRegistryClient;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.SchemaRegistryClient;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.rest.exceptions.RestClientException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Confluent's wire format for Avro keys, over Confluent's registry client, with one subject for
 * each topic. Their own serializers are not on Maven Central.
 */
public final class RegistryAvro implements Serializer<GenericRecord>, Deserializer<GenericRecord> {
  static final String URL = "schema.registry.url";

  /** Requests for a schema id that the registry does not have, from all instances. */
  static final AtomicInteger UNKNOWN_IDS = new AtomicInteger();

  private static final int HEADER = 5;

  private final Map<Integer, Schema> schemas = new ConcurrentHashMap<>();
  private final Map<Map.Entry<String, Schema>, Integer> ids = new ConcurrentHashMap<>();
  private SchemaRegistryClient client;

  static RegistryAvro at(String url) {
    RegistryAvro format = new RegistryAvro();
    format.configure(Map.of(URL, url), true);
    return format;
  }

  @Override
  public void configure(Map<String, ?> settings, boolean isKey) {
    client = new CachedSchemaRegistryClient((String) settings.get(URL), 100, settings);
  }

  @Override
  public byte[] serialize(String topic, GenericRecord key) {
    try {
      int id = ids.computeIfAbsent(Map.entry(topic, key.getSchema()), this::register);
      ByteBuffer payload = new RawMessageEncoder<>(GenericData.get(), key.getSchema()).encode(key);
      return ByteBuffer.allocate(HEADER + payload.remaining())
          .put((byte) 0)
          .putInt(id)
          .put(payload)
          .array();
    } catch (IOException e) {
      throw new SerializationException(e);
    }
  }

  private int register(Map.Entry<String, Schema> use) {
    try {
      return client.register(use.getKey() + "-key", new AvroSchema(use.getValue().toString()));
    } catch (IOException | RestClientException e) {
      throw new SerializationException("Cannot register a schema", e);
    }
  }

  @Override
  public GenericRecord deserialize(String topic, byte[] key) {
    if (key.length < HEADER || key[0] != 0) {
      throw new SerializationException("The magic byte is missing");
    }
    Schema schema = schemas.computeIfAbsent(ByteBuffer.wrap(key).getInt(1), this::fetch);
    try {
      return new GenericDatumReader<GenericRecord>(schema)
          .read(null, DecoderFactory.get().binaryDecoder(key, HEADER, key.length - HEADER, null));
    } catch (IOException e) {
      throw new SerializationException(e);
    }
  }

  private Schema fetch(int id) {
    try {
      return new Schema.Parser().parse(client.getSchemaById(id).canonicalString());
    } catch (IOException | RestClientException e) {
      if (e instanceof RestClientException answer && answer.getStatus() == 404) {
        UNKNOWN_IDS.incrementAndGet();
      }
      throw new SerializationException("Cannot get schema " + id, e);
    }
  }

  @Override
  public void close() {}
}
