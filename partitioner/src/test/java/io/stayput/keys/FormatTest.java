package io.stayput.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Field;
import com.google.protobuf.Message;
import com.google.protobuf.SourceContext;
import com.google.protobuf.Type;
import com.google.protobuf.UInt32Value;
import com.google.protobuf.UInt64Value;
import io.stayput.placement.FieldPlacement;
import io.stayput.placement.Layout;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.RawMessageDecoder;
import org.apache.avro.message.RawMessageEncoder;
import org.junit.jupiter.api.Test;

/** A key object and what a deserializer makes of its bytes have one encoding. */
final class FormatTest {
  private static final UUID ID = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");

  @Test
  void anAvroKeyKeepsItsEncodingAsItsSchemaEvolves() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      String tenant = "té" + random.nextInt(1_000);
      int id = random.nextInt() >> random.nextInt(32);
      for (GenericRecord key :
          List.of(
              avro("tenant", "'string'", tenant, "id", "'int'", id),
              avro("id", "'long'", (long) id, "tenant", "'string'", tenant),
              avro("id", "'double'", (double) id, "tenant", "['null','string']", tenant),
              avro(
                  "added",
                  "'int'",
                  i,
                  "tenant",
                  "'bytes'",
                  UTF_8.encode(tenant),
                  "id",
                  "'int'",
                  id))) {
        byte[] expected = (tenant + "\0" + id).getBytes(UTF_8);

        assertThat(encode("tenant,id", key)).isEqualTo(expected);
        assertThat(encode("tenant,id", decoded(key))).isEqualTo(expected);
      }
    }
  }

  @Test
  void integersOfEveryLengthAreDecimal() {
    String name = "n".repeat(40);
    for (int shift = 0; shift < 64; shift++) {
      long power = (long) Math.pow(10, shift % 19);
      for (long id : List.of(Long.MAX_VALUE >> shift, Long.MIN_VALUE >> shift, power, power - 1)) {
        assertThat(text("a,id,b", Map.of("a", name, "id", id, "b", name)))
            .isEqualTo(name + "\0" + id + "\0" + name);
      }
    }
  }

  @Test
  void avrosOtherTypesCountAsTheyAreWritten() throws IOException {
    String colour = "{'type':'enum','name':'Colour','symbols':['RED','BLUE']}";
    String pair = "{'type':'fixed','name':'Pair','size':2}";
    GenericRecord key =
        avro(
            "uuid",
            "{'type':'string','logicalType':'uuid'}",
            ID,
            "day",
            "['null',{'type':'int','logicalType':'date'}]",
            LocalDate.ofEpochDay(19_000),
            "at",
            "{'type':'long','logicalType':'timestamp-millis'}",
            Instant.ofEpochMilli(77),
            "sum",
            "{'type':'bytes','logicalType':'decimal','precision':4,'scale':2}",
            new BigDecimal("0.65"),
            "colour",
            colour,
            new GenericData.EnumSymbol(schema(colour), "BLUE"),
            "pair",
            pair,
            new GenericData.Fixed(schema(pair), new byte[] {'o', 'k'}),
            "none",
            "['null',{'type':'record','name':'In','fields':[{'name':'x','type':'int'}]}]",
            null,
            "yes",
            "'boolean'",
            true);
    String fields = "uuid,day,at,sum,colour,pair,none.x,yes";
    String expected = String.join("\0", "" + ID, "19000", "77", "A", "BLUE", "ok", "", "true");

    assertThat(text(fields, key)).isEqualTo(expected);
    assertThat(text(fields, decoded(key))).isEqualTo(expected);
  }

  @Test
  void protobufFieldsAreReadFromGeneratedAndDynamicMessages() throws IOException {
    Map<String, Message> keys =
        Map.of(
            "name,number,kind,packed=acme,-7,9,false",
            Field.newBuilder()
                .setName("acme")
                .setNumber(-7)
                .setKind(Field.Kind.TYPE_STRING)
                .build(),
            "source_context.file_name=a",
            Type.newBuilder().setSourceContext(SourceContext.newBuilder().setFileName("a")).build(),
            "name,source_context.file_name=unset,",
            Type.newBuilder().setName("unset").build(),
            "value=4294967295",
            UInt32Value.of(-1),
            "value=18446744073709551615",
            UInt64Value.of(-1),
            "value=raw",
            BytesValue.of(ByteString.copyFromUtf8("raw")));
    for (var each : keys.entrySet()) {
      String[] sides = each.getKey().split("=", 2);
      Message key = each.getValue();
      Message dynamic = DynamicMessage.parseFrom(key.getDescriptorForType(), key.toByteArray());

      assertThat(text(sides[0], key)).isEqualTo(sides[1].replace(',', '\0'));
      assertThat(text(sides[0], dynamic)).isEqualTo(text(sides[0], key));
    }
  }

  @Test
  void aPlainObjectHasTheFieldsOfItsJson() throws IOException {
    ObjectMapper json = new ObjectMapper();
    Object key = new OrderKey();

    assertThat(text("tenant_id,id", key))
        .isEqualTo(ID + "\0" + 42)
        .isEqualTo(text("tenant_id,id", json.readTree(json.writeValueAsBytes(key))));
  }

  @Test
  void whatCouldBeWrittenInTwoWaysHasNoEncoding() throws IOException {
    for (Object key :
        List.of(
            Map.of("x", 0.5),
            Map.of("x", Double.NaN),
            Map.of("x", 0x1p24f),
            Map.of("x", 1e17),
            Map.of("x", new BigDecimal("1e999999999")),
            Map.of("x", new byte[1]),
            Map.of("x", ByteBuffer.allocate(1)),
            Map.of("x", Instant.EPOCH),
            Map.of("x", Thread.State.NEW),
            Map.of("x", List.of(1)),
            Map.of("y", 1),
            new ObjectMapper().readTree("{\"x\":null}"),
            new ObjectMapper().readTree("{\"x\":{}}"),
            new OrderKey(),
            "x",
            avro("x", "{'type':'map','values':'int'}", Map.of()),
            avro("y", "'int'", 1),
            UInt32Value.of(1))) {
      assertThatExceptionOfType(FieldException.class)
          .as("%s", key)
          .isThrownBy(() -> encode("x", key))
          .withMessageContaining("'x'");
    }
  }

  @Test
  void noFormatsLibraryIsNeededForAnother() throws Exception {
    URL[] ours =
        Stream.of(KeyReader.class, Hashing.class, org.apache.kafka.common.Cluster.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (var bare = new URLClassLoader(ours, ClassLoader.getPlatformClassLoader())) {
      Class<?> layout = bare.loadClass(Layout.class.getName());
      Object parsed = layout.getMethod("parse", String.class).invoke(null, "slots key=a.b");
      Object placement = layout.getMethod("placement", int.class).invoke(parsed, 4);
      Object encoding =
          bare.loadClass(KeyReader.class.getName())
              .getMethod("encode", bare.loadClass(FieldPlacement.class.getName()), Object.class)
              .invoke(null, placement, Map.of("a", Map.of("b", 7)));

      assertThat(encoding).isEqualTo(new byte[] {'7'});
    }
  }

  static final class OrderKey {
    @JsonSerialize(using = ToStringSerializer.class)
    public final long x = 1;

    @JsonProperty("tenant_id")
    final UUID tenant = ID;

    public int getId() {
      return 42;
    }
  }

  /** Takes each field's name, type and value. */
  private static GenericRecord avro(Object... fields) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < fields.length; i += 3) {
      text.append(
          String.format("%s{'name':'%s','type':%s}", i == 0 ? "" : ",", fields[i], fields[i + 1]));
    }
    GenericRecord record =
        new GenericData.Record(schema("{'type':'record','name':'Key','fields':[" + text + "]}"));
    for (int i = 0; i < fields.length; i += 3) {
      record.put(i / 3, fields[i + 2]);
    }
    return record;
  }

  private static Schema schema(String text) {
    return new Schema.Parser().parse(text.replace('\'', '"'));
  }

  /** Written with conversions and read without, as generated classes and a generic reader do. */
  private static GenericRecord decoded(GenericRecord key) throws IOException {
    GenericData converting = new GenericData();
    converting.addLogicalTypeConversion(new Conversions.UUIDConversion());
    converting.addLogicalTypeConversion(new Conversions.DecimalConversion());
    converting.addLogicalTypeConversion(new TimeConversions.DateConversion());
    converting.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
    ByteBuffer bytes = new RawMessageEncoder<>(converting, key.getSchema()).encode(key);
    return new RawMessageDecoder<GenericRecord>(new GenericData(), key.getSchema()).decode(bytes);
  }

  private static byte[] encode(String fields, Object key) {
    return new FieldEncoding(List.of(fields.split(",", -1))).of(key).toArray();
  }

  private static String text(String fields, Object key) {
    return new String(encode(fields, key), ISO_8859_1);
  }
}
