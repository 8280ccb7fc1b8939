package io.stayput.placement;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.BaseEncoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Other languages rely on the published vectors. If one fails, fix the code, never the file. */
final class VectorsTest {
  @Test
  void everyAlgorithmGivesThePublishedAnswers() throws IOException {
    List<String> rows = Files.readAllLines(Path.of("../docs/vectors.tsv"));
    List<byte[]> keys =
        cells(rows.get(0))
            .map(BaseEncoding.base16().lowerCase()::decode)
            .collect(Collectors.toList());
    Set<String> layouts = new HashSet<>();

    for (String row : rows.subList(1, rows.size())) {
      String[] start = row.split("\t", 3);
      layouts.add(start[0]);
      assertThat(Keys.placed(keys, Layout.parse(start[0]).placement(Integer.parseInt(start[1]))))
          .as("%s on %s", start[0], start[1])
          .isEqualTo(cells(row).mapToInt(Integer::parseInt).toArray());
    }
    assertThat(layouts).containsAll(Layout.algorithms());
  }

  private static Stream<String> cells(String row) {
    return Arrays.stream(row.split("\t", -1)).skip(2);
  }
}
