package io.stayput.app.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import io.stayput.app.keys.WeightedKey;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Every state of the interactive ring, placed here so that the page only has to look them up.
 *
 * @param states by virtual nodes, and then by partition count from 1
 */
record RingStates(List<Integer> vnodes, List<Dot> keys, List<List<State>> states) {
  private static final int MAX_PARTITIONS = 24;
  private static final List<Integer> VNODES = List.of(1, 4, 16, 64, 256);
  private static final int KEYS = 300;
  private static final int CELLS = 720;

  /** A key, and how far round the ring it lies, from 0 to 1. */
  record Dot(String key, float position) {}

  /** The owner of each equal cell of the ring, and of each key, as one base-36 digit apiece. */
  record State(String cells, String keys) {}

  static RingStates of(List<WeightedKey> all) {
    int count = Math.min(KEYS, all.size());
    List<WeightedKey> shown =
        IntStream.range(0, count)
            .mapToObj(i -> all.get((int) ((long) i * all.size() / count)))
            .toList();
    List<byte[]> keys = shown.stream().map(key -> key.key().get()).toList();
    List<byte[]> probes = probes();
    List<List<State>> states = new ArrayList<>();
    for (int vnodes : VNODES) {
      states.add(
          IntStream.rangeClosed(1, MAX_PARTITIONS)
              .mapToObj(Layout.parse("ring vnodes=" + vnodes)::placement)
              .map(ring -> new State(owners(ring, probes), owners(ring, keys)))
              .toList());
    }
    return new RingStates(
        VNODES,
        shown.stream().map(key -> new Dot(key.label(), (float) position(key.key().get()))).toList(),
        states);
  }

  /** A key in each cell: asking the layout for their owners traces its arcs. */
  private static List<byte[]> probes() {
    Map<Integer, byte[]> probes = new TreeMap<>();
    for (int i = 0; probes.size() < CELLS; i++) {
      byte[] key = Integer.toString(i).getBytes(UTF_8);
      probes.putIfAbsent((int) (position(key) * CELLS), key);
    }
    return List.copyOf(probes.values());
  }

  private static double position(byte[] key) {
    return (Hashing.xxh3_64().hashBytesToLong(key) >>> 32) / 0x1p32;
  }

  private static String owners(Placement ring, List<byte[]> keys) {
    StringBuilder digits = new StringBuilder();
    keys.forEach(
        key -> digits.append(Character.forDigit(ring.partition(key), Character.MAX_RADIX)));
    return digits.toString();
  }
}
