package io.stayput.resize.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.keys.KeyReader;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.audit.Audit.TopicAudit;
import io.stayput.resize.audit.Audit.Verdict;
import io.stayput.resize.audit.TopicSample.Sighting;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AssessmentTest {
  private static final long HOUR = 3_600_000;

  private final List<Sighting> sightings = new ArrayList<>();

  static Stream<String> layouts() {
    return Stream.concat(
        Layout.algorithms().stream(),
        Stream.of("slots adopt=murmur2:5", "jump adopt=crc32:11", "ring adopt=fnv1a:1"));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void namesTheWriterWithAndWithoutHistory(String layout) {
    write(layout, 12, 2_000, 3 * HOUR);
    assertThat(audit(12).layout()).isEqualTo(layout + " partitions=12");

    write(layout, 8, 2_000, 2 * HOUR);
    write(layout, 6, 2_000, HOUR);
    TopicAudit grown = audit(12);
    assertThat(grown.layout()).isEqualTo(layout + " partitions=12");
    assertThat(grown.problems()).isEmpty();
    assertThat(grown.notes()).anyMatch(note -> note.contains("has grown"));
  }

  @Test
  void aLineNeverMovesAKeyWhateverTheSampleSize() {
    Random random = new Random(3);
    List<String> layouts = layouts().toList();
    int lines = 0;
    for (int round = 0; round < 150; round++) {
      sightings.clear();
      String layout = layouts.get(random.nextInt(layouts.size()));
      int count = 2 + random.nextInt(14);
      Placement truth = Layout.parse(layout).placement(count);
      for (int left = 1 + random.nextInt(1 << random.nextInt(9)); left > 0; left--) {
        byte[] key = ("k" + random.nextLong()).getBytes(UTF_8);
        sightings.add(new Sighting(Bytes.wrap(key), truth.partition(key), 1, 0, false));
      }
      if (layout.matches(".*:\\d+") && Integer.parseInt(layout.split(":", -1)[1]) > count) {
        continue; // Only a resize takes a topic below its adopted count, and that is recorded.
      }
      TopicAudit audit = audit(count);
      assertThat(audit.verdict()).as("%s at %d", layout, count).isNotEqualTo(Verdict.NONE_FITS);
      if (audit.line() != null) {
        lines++;
        Placement printed = Layout.parse(audit.line().split("=", 2)[1]).placement(count);
        assertThat(IntStream.range(0, 500).mapToObj(AssessmentTest::key))
            .as("%s for %s at %d", audit.line(), layout, count)
            .allMatch(key -> printed.partition(key) == truth.partition(key));
      }
    }
    assertThat(lines).isGreaterThan(30);
  }

  @Test
  void findsAnAdoptionOnTopOfTheFormulasOwnGrowth() {
    write("murmur2", 3, 500, HOUR);
    write("murmur2", 4, 500, 2 * HOUR);
    write("slots adopt=murmur2:4", 6, 500, 3 * HOUR);

    assertThat(audit(6).line()).isEqualTo("stayput.layout.t=slots adopt=murmur2:4");
  }

  @Test
  void aTopicGrownButNotWrittenSinceKeepsItsOldCount() {
    write("murmur2", 4, 500, HOUR);

    assertThat(audit(8).line()).isEqualTo("stayput.layout.t=slots adopt=murmur2:4 partitions=4");
  }

  @Test
  void aWriterThatKeepsTheOldCountIsAProblem() {
    write("murmur2", 6, 500, HOUR);
    write("murmur2", 4, 500, 2 * HOUR);

    assertThat(audit(6).problems()).singleElement().asString().contains("keeps the old count");
    assertThat(audit(6).line()).isNull();
  }

  @Test
  void oneStrayIsNotTakenForHistory() {
    write("murmur2", 6, 500, HOUR);
    byte[] stray = key(Layout.parse("murmur2").placement(6).partition(key(0)) == 0 ? 1 : 0);
    sightings.add(new Sighting(Bytes.wrap(stray), 0, 1, HOUR + 1, false));

    assertThat(audit(6).problems()).singleElement().asString().contains("none explains 1, such as");
  }

  @Test
  void randomPlacementFitsNothing() {
    Random random = new Random(5);
    for (int i = 0; i < 2_000; i++) {
      sightings.add(new Sighting(Bytes.wrap(key(i)), random.nextInt(6), 1, i, false));
    }

    assertThat(audit(6).problems()).singleElement().asString().contains("than chance would");
  }

  @Test
  void oneKeysManyWindowsAreOnePieceOfEvidence() {
    int partition = Layout.parse("murmur2").placement(6).partition(key(1));
    for (long start = 0; start < 500; start++) {
      byte[] windowed = ByteBuffer.allocate(key(1).length + 8).put(key(1)).putLong(start).array();
      sightings.add(new Sighting(Bytes.wrap(windowed), partition, 1, 0, false));
    }

    assertThat(audit(6).verdict()).isEqualTo(Verdict.CANNOT_TELL);
  }

  @Test
  void copesWithAThousandPartitions() {
    write("slots adopt=murmur2:600", 1_000, 20_000, HOUR);

    assertThat(audit(1_000).line()).isEqualTo("stayput.layout.t=slots adopt=murmur2:600");
  }

  @Test
  void findsARareSecondWriterAmongManyKeys() {
    write("murmur2", 200, 30_000, HOUR);
    write("crc32", 200, 20, HOUR);

    assertThat(audit(200).problems())
        .singleElement()
        .asString()
        .contains("'murmur2 partitions=200' explains 30,00", "'crc32 partitions=200' explains");
  }

  private void write(String layout, int count, int keys, long time) {
    Placement placement = Layout.parse(layout).placement(count);
    for (int i = 0; i < keys; i++) {
      sightings.add(new Sighting(Bytes.wrap(key(i)), placement.partition(key(i)), 1, time, false));
    }
  }

  private TopicAudit audit(int partitions) {
    Map<Integer, Long> oldest =
        sightings.stream()
            .collect(Collectors.toMap(Sighting::partition, Sighting::newest, Math::min));
    TopicSample sample =
        new TopicSample("t", sightings, Collections.nCopies(partitions, 1L), 0, oldest);
    return new Assessment(sample, Audit.Role.TOPIC, null, new KeyReader(Map.of())).result();
  }

  private static byte[] key(int number) {
    return ("key-" + number).getBytes(UTF_8);
  }
}
