package io.stayput.app.keys;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads keys from a UTF-8 file, in one pass, so a pipe will do. Each method throws {@link
 * KeyFileException} rather than guess.
 */
public final class KeyFile {
  private static final int PEEK_CHARS = 1 << 16;
  private static final char BYTE_ORDER_MARK = '\uFEFF';
  private static final Pattern JSON_START = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*[\"}]");
  private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(json|jsonl|ndjson)");
  private static final Pattern TABLE_NAME = Pattern.compile("(?i).*\\.[ct]sv|" + JSON_NAME);
  private static final String NOT_UTF_8 =
      "it is not UTF-8 text. Unpack it if it is compressed, or save it as UTF-8"
          + " (in Excel, \"CSV UTF-8\").";

  private interface Format {
    void read(BufferedReader text, Tally tally) throws IOException;
  }

  private KeyFile() {}

  /** Reads one key from each line. A key weighs as much as its number of lines. */
  public static KeySample lines(Path file) {
    return read(
        file,
        (text, tally) -> {
          if (TABLE_NAME.matcher(file.toString()).matches()) {
            throw new KeyFileException(
                file.toString(),
                "name the column or field that holds the key with --key. If each whole line is a"
                    + " key, with no header, rename the file to end in .txt.");
          }
          long number = 0;
          for (String line = text.readLine(); line != null; line = text.readLine()) {
            number++;
            if (!line.isBlank()) {
              tally.add(number, line.strip());
            }
          }
        });
  }

  /** Reads a column of CSV or a field of JSON Lines. A key weighs as much as its number of rows. */
  public static KeySample column(Path file, String key) {
    return read(
        file,
        (text, tally) ->
            rows(file, text, List.of(key), (line, cells) -> tally.add(line, cells.get(0))));
  }

  /** As {@link #column}, but a key weighs the sum of its rows' {@code weight}. */
  public static KeySample weightedColumn(Path file, String key, String weight) {
    return read(
        file,
        (text, tally) ->
            rows(
                file,
                text,
                List.of(key, weight),
                (line, cells) -> tally.add(line, cells.get(0), cells.get(1))));
  }

  private static void rows(Path file, BufferedReader text, List<String> names, RowHandler handler)
      throws IOException {
    if (JSON_NAME.matcher(file.toString()).matches()
        || JSON_START.matcher(peek(text)).lookingAt()) {
      JsonRows.read(file.toString(), text, names, handler);
    } else {
      CsvRows.read(file.toString(), text, names, handler);
    }
  }

  private static KeySample read(Path file, Format format) {
    String name = file.toString();
    Tally tally = new Tally(name);
    try (BufferedReader text = Files.newBufferedReader(file)) {
      String start = peek(text);
      if (start.indexOf('\0') >= 0) {
        throw new KeyFileException(name, NOT_UTF_8);
      }
      if (start.indexOf(BYTE_ORDER_MARK) == 0) {
        text.skip(1);
      }
      format.read(text, tally);
    } catch (NoSuchFileException e) {
      throw new KeyFileException(name, "no such file. Check the path.");
    } catch (AccessDeniedException e) {
      throw new KeyFileException(name, "permission denied. Make it readable.");
    } catch (CharacterCodingException e) {
      throw new KeyFileException(name, NOT_UTF_8);
    } catch (IOException e) {
      throw new KeyFileException(name, "cannot read it (" + e.getMessage() + "). Check the path.");
    }
    return tally.sample();
  }

  /** The next characters of {@code text}, which are left to be read again. */
  static String peek(BufferedReader text) throws IOException {
    CharBuffer start = CharBuffer.allocate(PEEK_CHARS);
    text.mark(PEEK_CHARS + 1);
    while (start.hasRemaining() && text.read(start) >= 0) {
      // A pipe delivers its start in pieces.
    }
    text.reset();
    return start.flip().toString();
  }
}
