package io.stayput.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Test keys. The frozen checksums depend on them. */
final class Keys {
  /** Nearly equal keys, which weak hashes spread worst. */
  static final List<byte[]> SEQUENTIAL =
      IntStream.range(0, 50_000)
          .mapToObj(i -> ("customer-" + i).getBytes(UTF_8))
          .collect(Collectors.toUnmodifiableList());

  /** Random bytes, of every length from 0 to 299. */
  static final List<byte[]> EVERY_LENGTH =
      IntStream.range(0, 3_000).mapToObj(Keys::random).collect(Collectors.toUnmodifiableList());

  private Keys() {}

  static int[] placed(List<byte[]> keys, Placement placement) {
    return keys.stream().mapToInt(placement::partition).toArray();
  }

  private static byte[] random(int seed) {
    byte[] key = new byte[seed % 300];
    new Random(seed).nextBytes(key);
    return key;
  }
}
