package io.stayput;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class LayoutConfigTest {
  @ParameterizedTest
  @CsvSource({"shop.orders, jump", "shop.orders.v2, ring", "shop., slots", "shop, murmur2"})
  void ownSettingWinsThenTheLongestPrefix(String topic, String layout) {
    var config =
        LayoutConfig.of(
            Map.of(
                "stayput.layout.shop.orders", "jump",
                "stayput.layout.shop.orders*", "ring",
                "stayput.layout.shop.*", "slots",
                "schema.layout", "another plugin's setting"));

    assertThat(config.layoutOf(topic)).hasToString(layout);
  }

  @Test
  void catchAllCoversTheRest() {
    var config = LayoutConfig.of(Map.of("stayput.layout", "jump", "stayput.layout.a*", "ring"));

    assertThat(config.layoutOf("b")).hasToString("jump");
    assertThat(config.layoutOf("a")).hasToString("ring");
  }

  @Test
  void noLayoutShowsTheLinesForNewAndExistingTopics() {
    assertThatThrownBy(() -> LayoutConfig.of(Map.of("ssl.key.password", "secret")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("TOPIC=slots\n", "TOPIC=slots adopt=murmur2:COUNT")
        .hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @CsvSource({
    "stayput.layuot.orders, jump, No such setting",
    "staypt.layout.orders, jump, No such setting",
    "stay.put.layout.orders, jump, No such setting",
    "stayput.layout_orders, jump, No such setting",
    "STAYPUT_LAYOUT, jump, No such setting",
    "stayput.layout., jump, neither a topic name",
    "stayput.layout.*, jump, neither a topic name",
    "stayput.layout.a*b, jump, neither a topic name",
    "stayput.layout.orders, jmup, unknown algorithm",
    "stayput.layout.orders, '', it is empty",
    "stayput.layout, slots adopt=murmur2:12, adopt describes one topic",
    "stayput.lease, 30000, No such setting"
  })
  void badSettingIsRefusedEvenBesideAGoodOne(String name, String value, String cause) {
    assertThatThrownBy(() -> LayoutConfig.of(Map.of("stayput.layout.good", "jump", name, value)))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll(name + ": ", cause, "Example: ");
  }

  @Test
  void referenceInTheDocsIsGeneratedFromTheDefinition() throws IOException {
    String table =
        Settings.DEFINITION.configKeys().values().stream()
            .map(key -> "| `" + key.name + "` | " + key.documentation + values(key) + " |\n")
            .collect(Collectors.joining("", "| Setting | Meaning |\n|---|---|\n", "\n"));

    assertThat(Files.readString(Path.of("../docs/configuration.md")).replace("\r", ""))
        .as("docs/configuration.md must hold this table:%n%s", table)
        .contains(table);
  }

  private static String values(ConfigDef.ConfigKey key) {
    return (key.validator instanceof ConfigDef.Range ? " Range: `" + key.validator + "`." : "")
        + (key.defaultValue == null ? "" : " Default: `" + key.defaultValue + "`.");
  }
}
