package io.stayput.acceptance;

import static io.stayput.acceptance.CommandRun.stayput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.app.keys.KeySample;
import io.stayput.app.keys.WeightedKey;
import io.stayput.app.measure.Second;
import io.stayput.app.report.Html;
import io.stayput.app.report.Page;
import io.stayput.app.report.Timeline;
import io.stayput.placement.Layout;
import io.stayput.placement.Placement;
import io.stayput.resize.ResizeResult;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** The report in Chromium, with no network. It leaves screenshots in target/screenshots. */
@Tag("browser")
@EnabledIfSystemProperty(
    named = "stayput.tags",
    matches = "browser",
    disabledReason = "Needs Chromium: run mvn verify -Pbrowser")
class ReportBrowserIT {
  private static ChromeDriver browser;

  @TempDir Path directory;

  @BeforeAll
  static void startBrowser() {
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(new File("/usr/bin/chromedriver"))
                .build(),
            new ChromeOptions()
                .setBinary("/usr/bin/chromium")
                // The sandbox does not start as root, which containers often are.
                .addArguments(
                    "--headless",
                    "--no-sandbox",
                    "--disable-dev-shm-usage",
                    "--force-prefers-reduced-motion",
                    "--host-resolver-rules=MAP * ~NOTFOUND"));
    emulate(1280, "light");
  }

  @AfterAll
  static void stopBrowser() {
    browser.quit();
  }

  @AfterEach
  void nothingFailedAndNothingWasFetched() {
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
        .isEqualTo(0L);
  }

  @ParameterizedTest
  @CsvSource({"1280, light", "1280, dark", "375, light", "375, dark"})
  void fitsTheScreenAndFollowsTheColourScheme(int width, String scheme) throws IOException {
    emulate(width, scheme);
    CommandRun run = open("simulate");

    assertThat(texts("h1")).containsExactly(run.out().lines().findFirst().orElseThrow());
    assertThat(texts("#moved .layout text:first-child")).hasSize(5);
    assertNothingOverflows(width);
    assertThat(find("body").getCssValue("background-color"))
        .startsWith(scheme.equals("dark") ? "rgba(17," : "rgba(245,");
    screenshot("simulate-" + width + "-" + scheme);
  }

  @Test
  void choosingALayoutShowsItsFlows() {
    emulate(1280, "light");
    open("simulate");
    assertThat(texts("#flows rect title"))
        .hasSize(24)
        .allMatch(cell -> cell.matches("(\\d+) → (\\1|12):.*"));

    find("#layouts button").click();

    assertThat(texts("#flows rect title")).hasSize(12 * 13);
  }

  @Test
  void theRingShowsWhatTheLayoutDoes() {
    emulate(1280, "light");
    open("simulate");

    find("#add").click();
    assertRing("ring vnodes=4", 12, "ring vnodes=4", 13);
    find("#vnodes option:last-child").click();
    assertRing("ring vnodes=4", 13, "ring", 13);
    find("#remove").click();
    assertRing("ring", 13, "ring", 12);
  }

  private void assertRing(String layoutBefore, int from, String layoutAfter, int to) {
    Placement before = Layout.parse(layoutBefore).placement(from);
    Placement after = Layout.parse(layoutAfter).placement(to);
    List<String> dots = texts("#ring circle title");
    for (String dot : dots) {
      String key = dot.substring(0, dot.indexOf(':'));
      int source = before.partition(key.getBytes(UTF_8));
      int target = after.partition(key.getBytes(UTF_8));
      assertThat(dot).isEqualTo(key + ": " + (source == target ? "" : source + " → ") + target);
    }
    assertThat(texts("#ring .moved"))
        .isNotEmpty()
        .isEqualTo(dots.stream().filter(dot -> dot.contains("→")).toList());
  }

  @Test
  void drawsInACollapsedWindow() throws IOException {
    emulate(40, "light");
    open("simulate");

    assertThat(texts("#moved .layout text:first-child")).hasSize(5);
  }

  @Test
  void keysAndNamesStayText() throws IOException {
    emulate(375, "light");
    List<String> keys =
        List.of(
            "</script><img src=x onerror=alert(1)>",
            "{{title}} &amp; \"'`",
            "<!--" + "W".repeat(50),
            "東京");
    List<String> lines = new ArrayList<>(List.of("rare"));
    IntStream.range(0, 2).forEach(round -> lines.addAll(keys));
    Path input = Files.write(directory.resolve("<img src=x>.txt"), lines);

    open("simulate", "--input=" + input, "--to=500");
    find("#add").click();

    assertThat(texts("#hottest td:first-child")).containsExactlyInAnyOrderElementsOf(keys);
    assertThat(browser.getTitle()).contains("<img src=x>.txt");
    assertThat(browser.findElements(By.tagName("img"))).isEmpty();
    assertNothingOverflows(375);
    screenshot("odd-keys");
  }

  @Test
  void aMeasurementShowsItsPhases() throws IOException {
    emulate(1280, "light");
    open(
        "measure",
        "--bootstrap-server",
        TestCluster.bootstrapServers(),
        "--keys=2000",
        "--layout=jump");

    assertThat(texts("#phases .axis text")).contains("grow", "copy", "verify");
    assertThat(find("#throughput").isDisplayed()).isFalse();
    assertThat(texts("#traffic-load rect")).hasSize(4 + 5);
    screenshot("measure");
  }

  @ParameterizedTest
  @ValueSource(ints = {1280, 375})
  void throughputAndDelayAreDrawnWhenRecorded(int width) throws IOException {
    List<Second> seconds =
        IntStream.range(95, 115)
            .mapToObj(at -> new Second(at, at == 105 ? 0 : 900 + at, 12, at == 106 ? 1_800 : 40))
            .toList();
    List<ResizeResult.Step> steps =
        List.of(
            new ResizeResult.Step("copy", 100_000, Duration.ofSeconds(5)),
            new ResizeResult.Step("freeze", 105_000, Duration.ofSeconds(1)));
    Page.Panel panel =
        new Page.Panel("jump", 0, 0, List.of(), null, List.of(), new Timeline(steps, seconds));
    Page page =
        new Page(
            "Test", "Test.", List.of(), 4, 5, List.of(panel), WeightedKey.of(KeySample.flights()));
    emulate(width, "dark");

    browser.get(
        Files.writeString(directory.resolve("live.html"), Html.render(page)).toUri().toString());

    assertThat(find("#throughput .series").getDomAttribute("d")).matches("M[^ML]+(L[^ML]+){19}");
    assertThat(find("#delay .series").getDomAttribute("d"))
        .as("has a gap while nothing is processed")
        .matches("(M[^M]+){2}");
    assertThat(find("#moved").isDisplayed()).isFalse();
    assertNothingOverflows(width);
    screenshot("timeline-" + width);
  }

  private CommandRun open(String... command) {
    Path report = directory.resolve("report.html");
    CommandRun run =
        stayput(
            Stream.concat(Stream.of(command), Stream.of("--report=" + report))
                .toArray(String[]::new));
    assertThat(run.exitCode()).as("%s", run).isZero();
    browser.get(report.toUri().toString());
    return run;
  }

  private static void emulate(int width, String scheme) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    browser.executeCdpCommand("Emulation.setScrollbarsHidden", Map.of("hidden", true));
    browser.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  private static void assertNothingOverflows(long width) {
    assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
        .isLessThanOrEqualTo(width);
  }

  private static void screenshot(String name) throws IOException {
    Object png =
        browser
            .executeCdpCommand("Page.captureScreenshot", Map.of("captureBeyondViewport", true))
            .get("data");
    Path screenshots = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(screenshots.resolve(name + ".png"), Base64.getDecoder().decode((String) png));
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static List<String> texts(String selector) {
    List<?> texts =
        (List<?>)
            browser.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(it => it.textContent)",
                selector);
    return texts.stream().map(String::valueOf).toList();
  }
}
