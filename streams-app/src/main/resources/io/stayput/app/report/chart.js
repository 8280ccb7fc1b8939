// What the charts share. Users' text reaches the page through .text() only.
const MAIN = "var(--main)";
const SECOND = "var(--second)";
const BEFORE = "var(--before)";
const percent = d3.format(".1%");
const count = d3.format(",");
const short = d3.format("~s");

/** Shows or hides a part of the page, and returns whether it is shown. */
function show(selector, shown) {
  document.querySelector(selector).hidden = !shown;
  return Boolean(shown);
}

/** Never narrower than its margins, even while the window is collapsed. */
function chartWidth(selector) {
  return Math.max(240, document.querySelector(`${selector} .chart`).clientWidth);
}

/** Replaces a chart with an empty one, under a legend of [name, colour] pairs. */
function canvas(selector, label, height, legend = []) {
  const chart = d3.select(`${selector} .chart`);
  chart.selectChildren().remove();
  const entries = chart.append("div").attr("class", "legend").selectAll().data(legend).join("span");
  entries.append("i").style("background", ([, colour]) => colour);
  entries.append("span").text(([name]) => name);
  return chart.append("svg")
    .attr("role", "img").attr("aria-label", label)
    .attr("width", chartWidth(selector)).attr("height", height);
}

function drawAxis(svg, axis, x, y) {
  svg.append("g").attr("class", "axis").attr("transform", `translate(${x},${y})`)
    .call(axis.tickSizeOuter(0))
    .attr("font-size", null).attr("font-family", null);
}

/** A left axis whose ticks run across the chart as grid lines. */
function drawGrid(svg, axis, [left, right]) {
  drawAxis(svg, axis.tickSizeInner(left - right).tickPadding(7), left, 0);
}

function caption(svg, text, x, y, anchor = "middle") {
  return svg.append("text").attr("class", "caption")
    .attr("x", x).attr("y", y).attr("text-anchor", anchor).text(text);
}

/** As many of a band scale's values as have room for a label. */
function roomyTicks(scale, room) {
  const every = Math.max(1, d3.tickStep(0, room / scale.step(), 1));
  const stride = every * scale.step() < room ? 2 * every : every;
  return scale.domain().filter((_, index) => index % stride === 0);
}

function drawLine(svg, points, line, colour) {
  return svg.append("path").attr("d", line(points))
    .attr("fill", "none").attr("stroke", colour).attr("stroke-width", 2).attr("stroke-linecap", "round");
}
