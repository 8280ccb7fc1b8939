package io.stayput.app.keys;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads named fields from JSON Lines, or from one array of objects. */
final class JsonRows {
  /** Keeps a number's digits: 1.10 and 1.1 are different keys. */
  private static final ObjectReader JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build()
          .readerFor(JsonNode.class);

  private JsonRows() {}

  static void read(String file, Reader text, List<String> fields, RowHandler handler)
      throws IOException {
    List<String> firstNames = List.of();
    boolean found = false;
    try (MappingIterator<JsonNode> rows = JSON.readValues(text)) {
      while (rows.hasNextValue()) {
        long line = rows.getParser().currentTokenLocation().getLineNr();
        JsonNode row = rows.nextValue();
        List<String> cells = new ArrayList<>();
        for (String field : fields) {
          JsonNode value = find(row, field);
          if (value.isContainerNode()) {
            throw new KeyFileException(
                file,
                line,
                String.format(
                    "'%s' holds an object or a list. Name one value, as in %s.id.", field, field));
          }
          cells.add(value.isNull() ? "" : value.asText());
        }
        found |= !cells.get(0).isEmpty();
        firstNames = firstNames.isEmpty() ? names(row) : firstNames;
        handler.row(line, cells);
      }
    } catch (JsonProcessingException e) {
      String where = e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + " is ";
      throw new KeyFileException(file, where + "not valid JSON. Write one object on each line.");
    }
    if (!found && firstNames.isEmpty()) {
      throw new KeyFileException(
          file, "it holds no rows with fields. Write one object on each line.");
    }
    if (!found) {
      throw new KeyFileException(
          file,
          String.format(
              "no object has a value for '%s'. The first has: %s. Name one of these.",
              fields.get(0), Names.list(firstNames)));
    }
  }

  /** The field of that name or, failing that, the nested one that its dots lead to. */
  private static JsonNode find(JsonNode object, String field) {
    if (object.has(field)) {
      return object.get(field);
    }
    List<String> names = names(object);
    int[] positions = Names.positions(names, field);
    if (positions.length == 1) {
      return object.get(names.get(positions[0]));
    }
    int dot = field.indexOf('.');
    return dot < 0
        ? MissingNode.getInstance()
        : find(find(object, field.substring(0, dot)), field.substring(dot + 1));
  }

  private static List<String> names(JsonNode object) {
    return object.properties().stream().map(Map.Entry::getKey).toList();
  }
}
