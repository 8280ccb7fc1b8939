/** The phases, and under them on the same clock what the app did, if that was recorded. */
function drawTimeline({ phases, seconds }) {
  if (!show("#timeline", phases.length)) return;
  const clock = (millis) => (millis - phases[0].start) / 1000;
  const middle = (second) => clock(second.epochSecond * 1000 + 500);
  const times = [0, clock(phases.at(-1).end), ...seconds.map(middle)];
  const x = d3.scaleLinear(d3.extent(times), [80, chartWidth("#phases") - 56]);
  const timeAxis = () => d3.axisBottom(x).ticks(chartWidth("#phases") / 110).tickFormat((time) => `${time} s`);

  const names = [...new Set(phases.map(({ phase }) => phase))];
  const bottom = 22 * names.length;
  const svg = canvas("#phases", "Phases over time", bottom + 26);
  const y = d3.scaleBand(names, [0, bottom]).padding(0.25);
  drawGrid(svg, d3.axisLeft(y), x.range());
  drawAxis(svg, timeAxis(), 0, bottom);
  svg.append("g").selectAll().data(phases).join("rect")
    .attr("x", ({ start }) => x(clock(start))).attr("y", ({ phase }) => y(phase))
    .attr("width", ({ start, end }) => Math.max(2, x(clock(end)) - x(clock(start))))
    .attr("height", y.bandwidth()).attr("rx", 2).attr("fill", MAIN);
  d3.rollup(phases, (spans) => d3.sum(spans, ({ start, end }) => end - start), ({ phase }) => phase)
    .forEach((millis, phase) => caption(
      svg, `${d3.format(millis < 1e5 ? ".2f" : ",.0f")(millis / 1000)} s`, x.range()[1] + 56, y(phase) + 12, "end"));

  function drawSeries(selector, label, series, defined) {
    if (!show(selector, seconds.length)) return;
    const chart = canvas(selector, label, 140, series.length > 1 ? series : []);
    const top = d3.max(seconds.filter(defined), (second) => d3.max(series, ([, , field]) => second[field]));
    const value = d3.scaleLinear([0, top || 1], [114, 8]).nice(3);
    chart.append("rect").attr("x", x(0)).attr("width", x(times[1]) - x(0))
      .attr("y", 8).attr("height", 106).attr("fill", BEFORE).attr("opacity", 0.18);
    drawGrid(chart, d3.axisLeft(value).ticks(3).tickFormat(count), x.range());
    drawAxis(chart, timeAxis(), 0, value(0));
    for (const [, colour, field] of series) {
      const line = d3.line((second) => x(middle(second)), (second) => value(second[field])).defined(defined);
      drawLine(chart, seconds, line, colour).attr("class", "series");
    }
  }

  drawSeries("#throughput", "Records per second", [["Records", MAIN, "records"]], () => true);
  drawSeries("#delay", "Delay", [["Median", MAIN, "medianDelayMillis"], ["Worst", SECOND, "worstDelayMillis"]],
    (second) => second.records > 0);
}
