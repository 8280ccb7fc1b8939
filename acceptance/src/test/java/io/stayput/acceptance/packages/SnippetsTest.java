package io.stayput.acceptance.packages;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the docs' snippets equal to the examples. A comment above a snippet names its file. */
class SnippetsTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern SNIPPET =
      Pattern.compile("<!-- (examples/\\S+) -->\\R```\\w+\\R(.*?)```", Pattern.DOTALL);

  private record Snippet(Path file, String text) {}

  @Test
  void eachSnippetStandsInItsExample() throws IOException {
    assertThat(snippets())
        .isNotEmpty()
        .allSatisfy(
            snippet ->
                assertThat(unindented(Files.readString(snippet.file()))).contains(snippet.text()));
  }

  @Test
  void theExamplesUseStayputOnlyThroughSnippets() throws IOException {
    List<Snippet> snippets = snippets();
    for (Path file : files("examples/producer", "examples/spring", "examples/connect/src")) {
      String rest = unindented(Files.readString(file));
      for (Snippet snippet : snippets) {
        rest = snippet.file().equals(file) ? rest.replace(snippet.text(), "") : rest;
      }
      assertThat(rest.lines().filter(line -> !line.startsWith("import ")))
          .as(file.toString())
          .noneMatch(line -> line.toLowerCase(Locale.ROOT).contains("stayput"));
    }
  }

  private static List<Snippet> snippets() throws IOException {
    List<Snippet> snippets = new ArrayList<>();
    for (Path page : files("docs")) {
      if (page.toString().endsWith(".md")) {
        SNIPPET
            .matcher(Files.readString(page))
            .results()
            .forEach(
                found ->
                    snippets.add(
                        new Snippet(ROOT.resolve(found.group(1)), unindented(found.group(2)))));
      }
    }
    return snippets;
  }

  private static List<Path> files(String... directories) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String directory : directories) {
      try (Stream<Path> all = Files.walk(ROOT.resolve(directory))) {
        all.filter(Files::isRegularFile)
            .filter(file -> !file.toString().matches(".*\\Wtarget\\W.*"))
            .forEach(files::add);
      }
    }
    return files;
  }

  private static String unindented(String text) {
    return text.lines().map(String::strip).collect(joining("\n"));
  }
}
