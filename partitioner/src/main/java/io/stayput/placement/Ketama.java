package io.stayput.placement;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/** The memcached clients' ring, equal to spymemcached's {@code KetamaNodeLocator}. */
final class Ketama extends Placement {
  private final Circle circle;

  Ketama(int partitions, Servers servers) {
    super(partitions);
    int[] hashes = servers.hashes(partitions);
    long[] nodes = new long[Arrays.stream(hashes).sum() * Md5.WORDS];
    int next = 0;
    for (int partition = 0; partition < partitions; partition++) {
      String prefix = servers.name(partition) + "-";
      for (int i = 0; i < hashes[partition]; i++) {
        byte[] name = (prefix + i).getBytes(US_ASCII);
        Md5 sum = Md5.of(name, 0, name.length);
        for (int word = 0; word < Md5.WORDS; word++) {
          nodes[next++] = Circle.node(sum.word(word), reversed(partition));
        }
      }
    }
    circle = new Circle(nodes);
  }

  @Override
  int place(byte[] key, int offset, int length) {
    return reversed(circle.labelAt(Md5.of(key, offset, length).word(0)));
  }

  /** Of two servers at one position, the later wins. */
  private int reversed(int partition) {
    return partitions() - 1 - partition;
  }
}
