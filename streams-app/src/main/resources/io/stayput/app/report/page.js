const main = document.querySelector("main");
const report = JSON.parse(main.dataset.report);
// The headline sets the second layout against the first.
let chosen = report.panels[1] ?? report.panels[0];
let drawnWidth;

function draw() {
  drawnWidth = main.clientWidth;
  show("#layouts", report.panels.length > 1);
  d3.select("#layouts").selectAll("button").data(report.panels).join("button")
    .text((panel) => panel.layout)
    .attr("aria-pressed", (panel) => panel === chosen)
    .on("click", (_, panel) => {
      chosen = panel;
      draw();
    });
  drawMoved(report);
  drawFlows(report, chosen);
  show("#load", chosen.flows || chosen.traffic);
  drawLoad("#key-load", "Keys", chosen.flows);
  drawLoad("#traffic-load", "Traffic", chosen.traffic);
  drawHottest(chosen);
  drawTimeline(chosen);
  drawSpread(report.spread);
}

startRing(report.ring, report.from);
draw();
// Also fires when the first drawing brings a scroll bar.
new ResizeObserver(() => main.clientWidth !== drawnWidth && requestAnimationFrame(draw)).observe(main);
