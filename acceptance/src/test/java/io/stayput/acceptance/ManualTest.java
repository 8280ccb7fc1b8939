package io.stayput.acceptance;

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

/** Holds the manual together: each link leads somewhere, and the README leads to each page. */
class ManualTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Path README = ROOT.resolve("README.md");
  private static final Pattern CODE_BLOCK = Pattern.compile("(?s)```.*?```");
  private static final Pattern LINK = Pattern.compile("(?:]\\(|src=\")(?!https?:)([^)\"\\s]+)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  /** The anchor is empty for a link to a whole file. */
  private record Link(Path page, Path target, String anchor) {}

  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    List<Link> links = links(README);
    links.addAll(links(ROOT.resolve("CHANGELOG.md")));
    for (Path page : pages()) {
      links.addAll(links(page));
    }
    List<Link> broken = new ArrayList<>();
    for (Link link : links) {
      if (!Files.exists(link.target())
          || !(link.anchor().isEmpty() || anchors(link.target()).contains(link.anchor()))) {
        broken.add(link);
      }
    }

    assertThat(links).anyMatch(link -> !link.anchor().isEmpty());
    assertThat(broken).isEmpty();
  }

  @Test
  void theReadmeLinksEveryPage() throws IOException {
    assertThat(pages()).isNotEmpty().isSubsetOf(links(README).stream().map(Link::target).toList());
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      return files.filter(file -> file.toString().endsWith(".md")).toList();
    }
  }

  private static List<Link> links(Path page) throws IOException {
    List<Link> links = new ArrayList<>();
    for (String address : find(LINK, page)) {
      String[] parts = address.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]).normalize();
      links.add(new Link(page, target, parts.length == 1 ? "" : parts[1]));
    }
    return links;
  }

  /** As GitHub makes them. */
  private static List<String> anchors(Path page) throws IOException {
    return find(HEADING, page).stream()
        .map(text -> text.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static List<String> find(Pattern pattern, Path page) throws IOException {
    String prose = CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    return pattern.matcher(prose).results().map(found -> found.group(1)).toList();
  }
}
