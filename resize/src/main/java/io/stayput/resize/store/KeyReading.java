package io.stayput.resize.store;

import io.stayput.placement.Placement;
import java.util.Arrays;

/** A way to find, inside a changelog key, the record key that decides its partition. */
public interface KeyReading {
  /** What {@link #place} answers for a key that cannot be read this way. */
  int UNREADABLE = -1;

  /** The partition that owns the changelog key, or {@link #UNREADABLE}. */
  int place(byte[] changelogKey, Placement placement);

  /** The name that {@link #parse} takes. */
  String text();

  /** Reads the name of a {@link StoreKind}, or of a user's key extractor class. */
  static KeyReading parse(String text) {
    return Arrays.stream(StoreKind.values())
        .<KeyReading>map(kind -> kind)
        .filter(kind -> kind.text().equalsIgnoreCase(text))
        .findFirst()
        .orElseGet(() -> KeyExtractor.load(text));
  }
}
