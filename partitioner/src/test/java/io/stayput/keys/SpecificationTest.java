package io.stayput.keys;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.BaseEncoding;
import io.stayput.placement.FieldPlacement;
import io.stayput.placement.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The vectors in docs/keys.md are frozen: a change to one would move users' keys. */
final class SpecificationTest {
  private static final Pattern ROW =
      Pattern.compile("\\| `(\\{.*\\})` \\| `(.*)` \\| `([0-9a-f]*)` \\| (\\d+) \\| (\\d+) \\|");

  @Test
  void everyVectorHolds() throws IOException {
    List<MatchResult> rows =
        ROW.matcher(Files.readString(Path.of("../docs/keys.md")))
            .results()
            .collect(Collectors.toList());
    assertThat(rows).hasSize(10);

    ObjectMapper json = new ObjectMapper();
    for (MatchResult row : rows) {
      var slots = (FieldPlacement) Layout.parse("slots key=" + row.group(2)).placement(12);
      var jump = (FieldPlacement) Layout.parse("jump key=" + row.group(2)).placement(1_000);
      for (Object key :
          List.of(json.readTree(row.group(1)), json.readValue(row.group(1), Map.class))) {
        byte[] encoding = KeyReader.encode(slots, key);

        assertThat(
                List.of(
                    BaseEncoding.base16().lowerCase().encode(encoding),
                    "" + slots.partitionOfFields(encoding),
                    "" + jump.partitionOfFields(encoding)))
            .as(row.group())
            .containsExactly(row.group(3), row.group(4), row.group(5));
      }
    }
  }
}
