/** The interactive ring. It hashes nothing: every owner is looked up in what the Java code placed. */
function startRing({ vnodes, keys, states }, partitions) {
  const limit = states[0].length;
  const colour = (digit) => d3.hcl((parseInt(digit, 36) * 137.5 + 250) % 360, 55, 55 + (parseInt(digit, 36) % 3) * 9);
  const state = ({ level, size }) => states[level][size - 1];
  let now = { level: 1, size: Math.min(partitions, limit - 1) };

  const svg = d3.select("#ring .chart").append("svg").attr("viewBox", "-200 -200 400 400")
    .attr("role", "img").attr("aria-label", "A hash ring with its keys");
  const arcs = svg.append("g");
  const dots = svg.append("g").selectAll().data(keys).join("circle");
  const tips = dots.append("title");
  const headline = caption(svg, "", 0, 0).attr("font-size", 30).style("fill", "var(--ink)");
  const subline = caption(svg, "", 0, 22).attr("font-size", 14);

  function change(next) {
    const before = state(now).keys;
    const changed = next !== null;
    now = { ...now, ...next };
    const { cells, keys: owners } = state(now);
    const angle = (cell) => (2 * Math.PI * cell) / cells.length;
    arcs.selectAll("path").data([...cells.matchAll(/(.)\1*/g)]).join("path")
      .attr("fill", (run) => colour(run[1]))
      .attr("d", (run) => d3.arc()({
        innerRadius: 172, outerRadius: 192, startAngle: angle(run.index), endAngle: angle(run.index + run[0].length),
      }));

    const moved = (index) => before[index] !== owners[index];
    dots.classed("moved", (_, index) => moved(index))
      .attr("r", (_, index) => (moved(index) ? 4.5 : 2.6))
      .style("fill", (_, index) => colour(owners[index]))
      .style("transform", ({ position }, index) =>
        `rotate(${position}turn) translateY(${(index % 4) * 7 - (moved(index) ? 118 : 163)}px)`);
    tips.text(({ key }, index) =>
      `${key}: ${moved(index) ? `${parseInt(before[index], 36)} → ` : ""}${parseInt(owners[index], 36)}`);

    const movers = keys.filter((_, index) => moved(index));
    const examples = movers.slice(0, 3).map(({ key }) => key).join(", ");
    headline.text(changed ? percent(movers.length / keys.length) : count(keys.length));
    subline.text(changed ? "of these keys moved" : "sample keys");
    d3.select("#ring-result").text(changed
      ? `${movers.length} of ${keys.length} keys moved${examples && `, such as ${examples}`}.`
      : "Add or remove a partition, or change the virtual nodes.");
    d3.select("#count").text(`${now.size} partition${now.size === 1 ? "" : "s"}`);
    d3.select("#remove").property("disabled", now.size === 1);
    d3.select("#add").property("disabled", now.size === limit);
  }

  d3.select("#remove").on("click", () => change({ size: now.size - 1 }));
  d3.select("#add").on("click", () => change({ size: now.size + 1 }));
  d3.select("#vnodes").on("change", ({ target }) => change({ level: target.selectedIndex }))
    .selectAll().data(vnodes).join("option").text(String).property("selected", (_, level) => level === now.level);
  change(null);
}

function drawSpread(spread) {
  const svg = canvas("#spread", "Spread against virtual nodes", 380, [["Measured", MAIN], ["1/√V", SECOND]]);
  const x = d3.scaleLog(d3.extent(spread, ({ vnodes }) => vnodes), [48, chartWidth("#spread") - 20]);
  const y = d3.scaleLog([0.02, 1.3], [340, 8]);
  drawGrid(svg, d3.axisLeft(y).tickValues([0.02, 0.05, 0.1, 0.2, 0.5, 1]).tickFormat(d3.format(".0%")), x.range());
  drawAxis(svg, d3.axisBottom(x).tickValues([1, 4, 16, 64, 256, 1024]).tickFormat(count), 0, 340);
  caption(svg, "virtual nodes per partition, V", d3.mean(x.range()), 376);
  drawLine(svg, x.domain(), d3.line(x, (vnodes) => y(1 / Math.sqrt(vnodes))), SECOND);
  svg.append("g").selectAll().data(spread).join("circle")
    .attr("cx", ({ vnodes }) => x(vnodes)).attr("cy", ({ deviation }) => y(deviation))
    .attr("r", 4.5).attr("fill", MAIN)
    .append("title").text(({ vnodes, deviation }) => `${count(vnodes)}: ${percent(deviation)}`);
}
