package io.stayput.app.keys;

/** A key file that cannot be read as asked. The message names the file, the cause and the fix. */
public final class KeyFileException extends RuntimeException {
  KeyFileException(String file, String problem) {
    super(file + ": " + problem);
  }

  KeyFileException(String file, long line, String problem) {
    this(file + ", line " + line, problem);
  }
}
