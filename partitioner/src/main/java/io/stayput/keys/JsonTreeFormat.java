package io.stayput.keys;

import com.fasterxml.jackson.databind.JsonNode;

/** Jackson's JSON trees. */
final class JsonTreeFormat extends Format {
  static Format create() {
    return new JsonTreeFormat();
  }

  @Override
  Object field(Object parent, String name) {
    JsonNode value = ((JsonNode) parent).path(name);
    if (value.isTextual()) {
      return value.textValue();
    }
    if (value.isNumber()) {
      return value.numberValue();
    }
    if (value.isBoolean()) {
      return value.booleanValue();
    }
    return present(name, value.isNull() || value.isMissingNode() ? null : value);
  }
}
