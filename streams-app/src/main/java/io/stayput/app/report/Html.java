package io.stayput.app.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.samskivert.mustache.Mustache;
import io.stayput.app.measure.Second;
import io.stayput.app.simulate.Forecast;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Renders a page. Its data sits in an attribute, so users' text passes one escaper and no script.
 */
public final class Html {
  private static final String D3 = "/META-INF/resources/webjars/d3/7.9.0/";
  private static final List<String> SCRIPTS =
      List.of(
          D3 + "dist/d3.min.js", "chart.js", "movement.js", "timeline.js", "ring.js", "page.js");

  private Html() {}

  private record Data(
      int from, int to, List<PanelData> panels, List<Spread> spread, RingStates ring) {}

  private record PanelData(
      String layout,
      long keys,
      long movedKeys,
      @Nullable FlowGrid flows,
      Page.@Nullable Traffic traffic,
      List<Forecast.HotKey> hottest,
      List<Span> phases,
      List<Second> seconds) {}

  /** A phase in epoch milliseconds. */
  private record Span(String phase, long start, long end) {}

  /** The whole file. */
  public static String render(Page page) {
    Data data =
        new Data(
            page.from(),
            page.to(),
            page.panels().stream().map(panel -> data(page, panel)).toList(),
            Spread.measure(),
            RingStates.of(page.ringKeys()));
    return Mustache.compiler()
        .compile(resource("page.mustache"))
        .execute(
            Map.of(
                "title", page.title(),
                "answer", page.answer(),
                "details", page.details(),
                "spreadPartitions", Spread.PARTITIONS,
                "data", json(data),
                "style", resource("page.css"),
                "license", resource(D3 + "LICENSE"),
                "scripts", SCRIPTS.stream().map(Html::resource).toList()));
  }

  private static PanelData data(Page page, Page.Panel panel) {
    return new PanelData(
        panel.layout(),
        panel.keys(),
        panel.movedKeys(),
        panel.flows().isEmpty() ? null : FlowGrid.of(panel.flows(), page.from(), page.to()),
        panel.traffic(),
        panel.hottest(),
        panel.timeline().steps().stream()
            .map(
                step ->
                    new Span(
                        step.phase(),
                        step.startedAt(),
                        step.startedAt() + step.duration().toMillis()))
            .toList(),
        panel.timeline().seconds());
  }

  private static String json(Data data) {
    try {
      return new JsonMapper().writeValueAsString(data);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Html.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
