package io.stayput.app.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFileTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,customer id,n\n1,Zoë,2\n2,007,5\n3,Zoë,1\n",
        "id;customer id;n\r\n1,5;Zoë;2\r\n2,5;007;5\r\n3;Zoë;1,00",
        "id\tcustomer id\tn\r1\tZoë\t2\r2\t007\t5\r3\tZoë\t1\r",
        "customer id|n\nZoë|3.000E+00\n007|5.0\n",
        "\uFEFF\"Customer_ID\",\"N\"\n\"Zoë\",\"3\"\n\"007\",\"5\"\n",
        "sep=;\nCustomer ID\n;;\n\ncustomerId;n;\n\nZoë;3;\n;;\n007;5;\n\n",
        " customer id , n \n Zoë , 3 \n 007 , 5 \n",
        "customer id,n\nZoë,3\ncustomer id,n\n007,5\nunused,0\n",
        "note,customer id,n\n\"two\nlines, \"\"quoted\"\"\",Zoë,3\n,007,5\n",
        "{\"customer id\":\"Zoë\",\"n\":3}\n\n{\"n\":\"5\",\"CustomerId\":\"007\"}\n",
        "\uFEFF[\n{\"customer id\":\"Zoë\",\"n\":3},\n{\"customer id\":\"007\",\"n\":5.0}\n]"
      })
  void readsAFileHoweverItWasSaved(String content) throws IOException {
    KeySample sample = KeyFile.weightedColumn(file("keys.csv", content), "customer id", "n");

    assertThat(sample.weights()).containsExactly(entry("Zoë", 3L), entry("007", 5L));
    assertThat(sample.keylessRows()).isZero();
  }

  static Stream<Arguments> unreadableFiles() {
    return Stream.of(
        Arguments.of("", "holds no rows"),
        Arguments.of("{}\n", "holds no rows with fields"),
        Arguments.of("key,n\n", "holds no keys"),
        Arguments.of("Title\nid;name\n1;a\n", "no column is named 'key'. Line 2 has: id, name"),
        Arguments.of("key,count\na,1\n", "no column is named 'n'"),
        Arguments.of("key,n,key\na,1,b\n", "several columns are named 'key'"),
        Arguments.of("key,n\na,1\nSmith, J,2\n", "line 3: 3 cells under a header of 2"),
        Arguments.of("key,n\na,1\n\"b,2\nc,3\n", "quotation mark after line 2"),
        Arguments.of("key,n\na,1.000\n", "line 2: the weight '1.000'"),
        Arguments.of("key,n\na,1.25e1\n", "the weight '1.25e1'"),
        Arguments.of("key,n\na,-1\n", "the weight '-1'"),
        Arguments.of("key,n\na,1\nb,2\nTotal,3\n", "line 4: 'Total' is the sum"),
        Arguments.of("key,n\n" + "a,999999999999999\n".repeat(1001), "add up to over"),
        Arguments.of("{\"key\":\"a\",\"n\":1}\n{\"key\":oops}\n", "line 2 is not valid JSON"),
        Arguments.of("{\"key\":{\"id\":1},\"n\":1}\n", "as in key.id"),
        Arguments.of("{\"id\":1,\"n\":1}\n", "The first has: id, n"));
  }

  @ParameterizedTest
  @MethodSource("unreadableFiles")
  void namesTheFileAndTheCause(String content, String cause) throws IOException {
    Path file = file("keys.csv", content);

    assertThatThrownBy(() -> KeyFile.weightedColumn(file, "key", "n"))
        .isInstanceOf(KeyFileException.class)
        .hasMessageStartingWith(file.toString())
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "windows-1252"})
  void refusesOtherEncodings(String charset) throws IOException {
    String content = "key\n" + "plain\n".repeat(20_000) + "Zoë\n";
    Path file = Files.writeString(directory.resolve("k"), content, Charset.forName(charset));

    assertThatThrownBy(() -> KeyFile.column(file, "key")).hasMessageContaining("not UTF-8");
  }

  @Test
  void countsRowsWithoutAKeyAndFollowsDots() throws IOException {
    Path file =
        file(
            "keys.jsonl",
            """
            {"user":{"id":12345678901234567890}}
            {"user":{"id":1.10}}
            {"user":null}
            {"user.id":1.10}
            """);

    KeySample sample = KeyFile.column(file, "user.id");

    assertThat(sample.weights())
        .containsExactly(entry("12345678901234567890", 1L), entry("1.10", 2L));
    assertThat(sample.keylessRows()).isEqualTo(1);
  }

  @Test
  void readsAKeyFromEachLine() throws IOException {
    Path file = file("keys.txt", "\uFEFFa,b\r\n\r\n\"c\r\na,b \r\n");

    assertThat(KeyFile.lines(file).weights()).containsExactly(entry("a,b", 2L), entry("\"c", 1L));
  }

  @Test
  void doesNotTakeATablesRowsForKeys() throws IOException {
    Path file = file("keys.CSV", "id,customer\n1,a\n");

    assertThatThrownBy(() -> KeyFile.lines(file)).hasMessageContaining("--key");
  }

  @Test
  void aFileNamedAsJsonGetsJsonsMessage() throws IOException {
    Path file = file("keys.jsonl", "// exported today\n{\"key\":1}\n");

    assertThatThrownBy(() -> KeyFile.column(file, "key"))
        .hasMessageContaining("line 1 is not valid");
  }

  @Test
  void namesAMissingFile() {
    assertThatThrownBy(() -> KeyFile.lines(directory.resolve("absent.txt")))
        .hasMessageContaining("absent.txt: no such file");
  }

  @ParameterizedTest
  @ValueSource(strings = {",", ";", "\t", "|"})
  void anyQuotedKeyComesBackAsItWas(String separator) throws IOException {
    Random random = new Random(1);
    String alphabet = "ab,;|\t\"\n é東{#";
    Map<String, Long> expected = new HashMap<>();
    StringBuilder content = new StringBuilder("id" + separator + "key\n");
    for (int row = 0; row < 20_000; row++) {
      StringBuilder key = new StringBuilder();
      random
          .ints(1 + random.nextInt(6), 0, alphabet.length())
          .forEach(i -> key.append(alphabet.charAt(i)));
      expected.merge(key.toString(), 1L, Long::sum);
      content.append(row + separator + '"' + key.toString().replace("\"", "\"\"") + "\"\n");
    }

    KeySample sample = KeyFile.column(file("keys.csv", content.toString()), "key");

    assertThat(sample.weights()).isEqualTo(expected);
  }

  @Test
  void theFlightsAreThoseOfTheSource() {
    KeySample flights = KeySample.flights();

    assertThat(flights.weights()).hasSize(5_366).containsEntry("ABE-ATL", 853L);
    assertThat(flights.totalWeight()).isEqualTo(7_009_728);
  }

  private Path file(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content);
  }
}
