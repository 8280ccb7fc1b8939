package io.stayput.app.cli;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.stayput.keys.KeyReader;
import io.stayput.placement.FieldPlacement;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.placement.UnreadableKeyException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "locate", description = "Print the partition of each key. Needs no broker.")
@SuppressWarnings("NullAway.Init") // Injected by picocli.
final class LocateCommand implements Runnable {
  /** What Java puts in an argument for bytes that the terminal's encoding does not have. */
  private static final char UNREADABLE = '\uFFFD';

  private static final String AS_JSON =
      "Give each key as a JSON object with the layout's fields, as in '{\"tenant\":\"acme\"}'.";

  record Location(String key, int partition) {}

  /** Apart, since loading Jackson takes longer than all the rest. */
  private static final class Json {
    static final ObjectReader READER =
        new ObjectMapper().reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  }

  @Spec private CommandSpec command;

  @Option(
      names = "--layout",
      required = true,
      paramLabel = "LAYOUT",
      description = "The topic's layout, such as jump or 'slots adopt=murmur2:12'.")
  private Layout layout;

  @Option(
      names = "--partitions",
      required = true,
      paramLabel = "N",
      description = "The topic's partition count.")
  private int partitions;

  @Option(
      names = "--hex",
      description =
          "Read each key as its serialized bytes, in hexadecimal: the Long 42 is 000000000000002a.")
  private boolean hex;

  @Mixin private Output output;

  @Parameters(
      arity = "1..*",
      paramLabel = "KEY",
      description =
          "Keys, as StringSerializer writes them; under key=FIELDS, as JSON objects. Put -- before any that start with -.")
  private List<String> keys;

  @Override
  public void run() {
    List<Location> locations;
    try {
      Placement placement = layout.placement(partitions);
      locations = keys.stream().map(key -> new Location(key, partition(placement, key))).toList();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
    output.print(
        locations, out -> locations.forEach(at -> out.println(at.key() + "\t" + at.partition())));
  }

  private int partition(Placement placement, String key) {
    if (!(placement instanceof FieldPlacement byFields)) {
      return placement.partition(bytes(key));
    }
    if (hex) {
      throw new IllegalArgumentException(
          "locate asks no registry, so it cannot find fields in bytes. Leave out --hex. "
              + AS_JSON);
    }
    try {
      return byFields.partitionOfFields(
          KeyReader.encode(byFields, Json.READER.readTree(bytes(key))));
    } catch (IOException | UnreadableKeyException e) {
      String cause = e instanceof IOException ? "It is not JSON." : e.getMessage();
      throw new IllegalArgumentException("Key '" + key + "': " + cause + " " + AS_JSON, e);
    }
  }

  private byte[] bytes(String key) {
    if (hex) {
      try {
        return HexFormat.of().parseHex(key);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "Key '" + key + "' is not hexadecimal. Give two digits for each byte, as in 00ff.", e);
      }
    }
    if (key.indexOf(UNREADABLE) >= 0) {
      throw new IllegalArgumentException(
          "Key '" + key + "' is not text in this locale. Use a UTF-8 locale, or --hex.");
    }
    return key.getBytes(StandardCharsets.UTF_8);
  }
}
