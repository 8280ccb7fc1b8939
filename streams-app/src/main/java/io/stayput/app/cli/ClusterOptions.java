package io.stayput.app.cli;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** How to reach a cluster: a {@code @Mixin}, or an {@code @ArgGroup} where it is optional. */
final class ClusterOptions {
  @Option(
      names = "--bootstrap-server",
      required = true,
      paramLabel = "HOST:PORT",
      description = "The cluster to connect to.")
  private String bootstrapServers = "";

  @Option(
      names = "--command-config",
      paramLabel = "FILE",
      converter = SettingsFile.class,
      description = "Kafka client properties, such as those for TLS and SASL.")
  private Settings settings = new Settings(new Properties());

  /** The settings for every Kafka client of the command. They may hold passwords. */
  Map<String, Object> clientConfig() {
    Map<String, Object> config = new HashMap<>(Utils.propsToMap(settings.properties));
    config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
    return config;
  }

  /** Keeps the passwords out of picocli's traces, which print each option's value. */
  private static final class Settings {
    private final Properties properties;

    Settings(Properties properties) {
      this.properties = properties;
    }
  }

  private static final class SettingsFile implements ITypeConverter<Settings> {
    @Override
    public Settings convert(String file) {
      try {
        return new Settings(Utils.loadProps(file));
      } catch (IOException e) {
        throw new TypeConversionException(
            "cannot read " + file + ". Give the path of a Kafka client properties file.");
      }
    }
  }
}
