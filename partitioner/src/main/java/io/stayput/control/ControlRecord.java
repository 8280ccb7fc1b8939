package io.stayput.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** One record of the control topic: a text key, and named fields in Java's properties format. */
public final class ControlRecord {
  public static final String DEFAULT_TOPIC = "_stayput";

  private static final String VERSION_FIELD = "version";
  private static final String VERSION = "1";

  private final String key;
  private final Map<String, String> fields;

  public ControlRecord(String key, Map<String, String> fields) {
    this.key = key;
    this.fields = Map.copyOf(fields);
  }

  /** A record that removes whatever is stored under {@code key}. */
  public static ControlRecord removal(String key) {
    return new ControlRecord(key, Map.of());
  }

  /**
   * Reads a record as the control topic holds it.
   *
   * @throws KafkaException if it is not in a format that this release knows
   */
  public static ControlRecord of(ConsumerRecord<byte[], byte[]> record) {
    String key = record.key() == null ? "" : new String(record.key(), UTF_8);
    if (record.value() == null) {
      return removal(key);
    }
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(new String(record.value(), UTF_8)));
    } catch (IOException | IllegalArgumentException e) {
      properties.clear();
    }
    Object version = properties.remove(VERSION_FIELD);
    if (!VERSION.equals(version)) {
      throw new KafkaException(
          String.format(
              "Control topic %s, offset %d: %s",
              record.topic(),
              record.offset(),
              version == null
                  ? "this is not a Stayput record. Name a topic that only Stayput writes."
                  : "format version " + version + " is unknown here. Upgrade Stayput."));
    }
    Map<String, String> fields = new HashMap<>();
    properties.forEach((name, value) -> fields.put(name.toString(), value.toString()));
    return new ControlRecord(key, fields);
  }

  public ProducerRecord<byte[], byte[]> toProducerRecord(String topic) {
    return new ProducerRecord<>(topic, 0, key.getBytes(UTF_8), isRemoval() ? null : value());
  }

  private byte[] value() {
    Properties properties = new Properties();
    properties.putAll(fields);
    properties.put(VERSION_FIELD, VERSION);
    StringWriter text = new StringWriter();
    try {
      properties.store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // The first line is a comment with the date.
    return text.toString()
        .lines()
        .skip(1)
        .sorted()
        .collect(Collectors.joining("\n"))
        .getBytes(UTF_8);
  }

  public String key() {
    return key;
  }

  public boolean isRemoval() {
    return fields.isEmpty();
  }

  boolean has(String field) {
    return fields.containsKey(field);
  }

  public String text(String field) {
    String value = fields.get(field);
    if (value == null) {
      throw new KafkaException("Control record " + key + " is damaged: it has no " + field + ".");
    }
    return value;
  }

  long number(String field) {
    return Long.parseLong(text(field));
  }

  /** The fields whose names start with {@code prefix}, by the rest of their names. */
  Map<String, String> section(String prefix) {
    Map<String, String> section = new TreeMap<>();
    fields.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            section.put(name.substring(prefix.length()), value);
          }
        });
    return section;
  }

  List<String> list(String field) {
    String text = text(field);
    return text.isEmpty() ? List.of() : List.of(text.split(",", -1));
  }

  /** Reads what {@link #putOffsets} wrote. */
  Map<TopicPartition, Long> offsets(String prefix) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (String topic : section(prefix).keySet()) {
      for (String item : list(prefix + topic)) {
        String[] pair = item.split("@", -1);
        offsets.put(new TopicPartition(topic, Integer.parseInt(pair[0])), Long.parseLong(pair[1]));
      }
    }
    return offsets;
  }

  /** Adds a field for each topic, with a list of {@code partition@offset}. */
  static void putOffsets(
      Map<String, String> fields, String prefix, Map<TopicPartition, Long> offsets) {
    offsets.entrySet().stream()
        .sorted(Comparator.comparingInt(offset -> offset.getKey().partition()))
        .collect(
            Collectors.groupingBy(
                offset -> prefix + offset.getKey().topic(),
                Collectors.mapping(
                    offset -> offset.getKey().partition() + "@" + offset.getValue(),
                    Collectors.joining(","))))
        .forEach(fields::put);
  }

  static String join(Collection<?> items) {
    return items.stream().map(String::valueOf).collect(Collectors.joining(","));
  }
}
