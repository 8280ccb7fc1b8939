package io.stayput.app.cli;

import io.stayput.app.keys.KeyFile;
import io.stayput.app.keys.KeySample;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A mixin for the keys that a command works on: a file's, or synthetic ones. */
final class KeyOptions {
  @SuppressWarnings("NullAway.Init") // Injected by picocli.
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--keys",
      paramLabel = "N",
      description = "Use N synthetic keys, up to 5 million, instead of the flights data.")
  private @Nullable Integer count;

  @Option(
      names = "--input",
      paramLabel = "FILE",
      description = "Use the keys in a file: CSV or JSON Lines with --key, or else one per line.")
  private @Nullable Path file;

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      description = "The column or field that holds the key.")
  private @Nullable String key;

  @Option(
      names = "--weight",
      paramLabel = "COLUMN",
      description =
          "The column or field with the number of records that a row stands for. Default: 1 a row.")
  private @Nullable String weight;

  /** For a command that takes its keys from a topic. */
  void requireNone() {
    require(
        count == null && file == null && key == null && weight == null,
        "--topic brings its own keys: leave out --keys, --input, --key and --weight.");
  }

  /** The keys that the options ask for, or nothing if none was given. */
  Optional<KeySample> sample() {
    require(count == null || file == null, "Give --keys or --input, not both.");
    require(key == null || file != null, "--key names a column of a file: add --input FILE.");
    require(weight == null || key != null, "--weight needs --input FILE and --key COLUMN.");
    if (count != null) {
      require(
          count >= 1 && count <= KeySample.MAX_KEYS,
          "--keys must be from 1 to " + Figures.count(KeySample.MAX_KEYS) + ", not " + count + ".");
      return Optional.of(KeySample.synthetic(count));
    }
    return Optional.ofNullable(file).map(this::read);
  }

  private KeySample read(Path path) {
    if (key == null) {
      return KeyFile.lines(path);
    }
    return weight == null ? KeyFile.column(path, key) : KeyFile.weightedColumn(path, key, weight);
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(command.commandLine(), message);
    }
  }
}
