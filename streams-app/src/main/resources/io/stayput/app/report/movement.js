function drawMoved({ from, to, panels }) {
  if (!show("#moved", panels.some((panel) => panel.keys))) return;
  const traffic = panels.every((panel) => panel.traffic?.movedShare != null);
  const row = traffic ? 56 : 42;
  const bottom = 18 + panels.length * row;
  const legend = traffic ? [["Keys", MAIN], ["Their traffic", SECOND]] : [];
  const svg = canvas("#moved", "Share moved under each layout", bottom + 22, legend);
  const x = d3.scaleLinear([0, 1], [0, chartWidth("#moved") - 56]);
  const minimum = Math.abs(to - from) / Math.max(from, to);
  drawAxis(svg, d3.axisBottom(x).tickValues([0.25, 0.5, 0.75, 1]).tickFormat(d3.format(".0%")), 0, bottom);
  caption(svg, `minimum ${percent(minimum)}`, x(minimum), 11, minimum < 0.5 ? "start" : "end");

  panels.forEach((panel, index) => {
    const group = svg.append("g").attr("class", "layout").attr("transform", `translate(0,${18 + index * row})`);
    group.append("text").attr("y", 12).attr("font-weight", 600).text(panel.layout);
    const shares = [panel.movedKeys / panel.keys, ...(traffic ? [panel.traffic.movedShare] : [])];
    shares.forEach((share, bar) => {
      const top = 19 + bar * 14;
      group.append("rect").attr("y", top).attr("height", 12).attr("rx", 2)
        .attr("width", x(share)).attr("fill", bar ? SECOND : MAIN);
      const nearLine = share < minimum && x(minimum - share) < 48;
      group.append("text").attr("x", x(nearLine ? minimum : share) + 6).attr("y", top + 10).text(percent(share));
    });
    group.append("path").attr("class", "guide").attr("d", `M${x(minimum)},16V${row - 5}`);
  });
}

function drawFlows({ from, to }, { flows, layout }) {
  if (!show("#flows", flows)) return;
  const { span, cells } = flows;
  const [rows, columns] = [from, to].map((partitions) => d3.range(Math.ceil(partitions / span)));
  const left = 52;
  const width = chartWidth("#flows");
  const bottom = Math.min(340, Math.max(120, 80 * rows.length));
  const svg = canvas("#flows", "Keys by partition before and after", bottom + 40, [["Stay", BEFORE], ["Move", MAIN]]);
  const x = d3.scaleBand(columns, [left, width - 4]).padding(0.08);
  const y = d3.scaleBand(rows, [0, bottom]).padding(0.08);
  const first = (index) => index * span;
  const name = (index, limit) =>
    span === 1 ? index : `${first(index)}–${Math.min(limit, first(index + 1)) - 1}`;
  drawAxis(svg, d3.axisBottom(x).tickValues(roomyTicks(x, 10 * String(to).length)).tickFormat(first), 0, bottom);
  drawAxis(svg, d3.axisLeft(y).tickValues(roomyTicks(y, 14)).tickFormat(first), left, 0);
  caption(svg, "partition after", (left + width) / 2, bottom + 36);
  caption(svg, "partition before", -bottom / 2, 10).attr("transform", "rotate(-90)");

  const strength = d3.scaleSqrt([0, d3.max(cells, (cell) => cell.moved) || 1], [0.1, 1]);
  const stays = (cell) => cell.stayed > cell.moved;
  svg.append("g").selectAll().data(cells.filter((cell) => cell.moved + cell.stayed)).join("rect")
    .attr("x", (cell) => x(cell.column)).attr("y", (cell) => y(cell.row))
    .attr("width", x.bandwidth()).attr("height", y.bandwidth()).attr("rx", 2)
    .attr("fill", (cell) => (stays(cell) ? BEFORE : MAIN))
    .attr("opacity", (cell) => (stays(cell) ? 1 : strength(cell.moved)))
    .append("title").text((cell) =>
      `${name(cell.row, from)} → ${name(cell.column, to)}: ${count(cell.moved)} move, ${count(cell.stayed)} stay`);
  d3.select("#flows p").text(`Under ${layout}. Keys in the strongest blue cell: ${count(strength.domain()[1])}.`
    + (span > 1 ? ` Each row and column is ${span} partitions.` : ""));
}

function drawLoad(selector, what, load) {
  if (!show(selector, load)) return;
  const sides = [[load.before, BEFORE], [load.after, MAIN]];
  const partitions = d3.range(d3.max(sides, ([side]) => side.perPartition.length));
  const svg = canvas(selector, `${what} per partition`, 160, [["Before", BEFORE], ["After", MAIN]]);
  const x = d3.scaleBand(partitions, [48, chartWidth(selector) - 4]).padding(0.2);
  const y = d3.scaleLinear([0, d3.max(sides, ([side]) => d3.max(side.perPartition))], [138, 8]).nice(4);
  drawGrid(svg, d3.axisLeft(y).tickValues(y.ticks(4).filter(Number.isInteger)).tickFormat(short), x.range());
  drawAxis(svg, d3.axisBottom(x).tickValues(roomyTicks(x, 10 * String(partitions.length).length)), 0, y(0));
  sides.forEach(([{ perPartition }, colour], side) => {
    if (x.step() < 4) {
      drawLine(svg, perPartition, d3.line((_, partition) => x(partition), y), colour).attr("stroke-width", 1);
      return;
    }
    svg.append("g").attr("fill", colour).selectAll().data(perPartition).join("rect")
      .attr("x", (_, partition) => x(partition) + (side * x.bandwidth()) / 2).attr("y", y)
      .attr("width", x.bandwidth() / 2).attr("height", (amount) => y(0) - y(amount))
      .append("title").text((amount, partition) => `Partition ${partition}: ${count(amount)}`);
  });
  const [before, after] = sides.map(([side]) => side.balance.toFixed(2));
  d3.select(`${selector} p`).text(`${what}: the fullest has ${before} times the mean before, and ${after} after.`);
}

function drawHottest({ hottest }) {
  show("#hottest", hottest.length);
  d3.select("#hottest tbody").selectAll("tr").data(hottest).join("tr")
    .selectAll("td")
    .data(({ key, records, from, to }) => [key, count(records), from === to ? `stays in ${from}` : `${from} → ${to}`])
    .join("td").text(String);
}
