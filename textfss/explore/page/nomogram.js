// Adds up the points of the chosen values, and reads the probability off the chart's ruler.

function nomogramPanel() {
  const { charts, note, calibrated } = data.nomogram;
  const [target, body] = [byId("target"), byId("lines").tBodies[0]];
  const known = new Map(); // each feature's chosen range, which holds for every class
  const x = (points) => 160 + 1.5 * points; // points go from -100 to 100
  let refreshers = [];

  function readOff({ low, high, probabilities }, total) {
    const last = probabilities.length - 1;
    const place = Math.max(0, Math.min(((total - low) / (high - low)) * last, last));
    const at = Math.min(Math.floor(place), last - 1);
    return probabilities[at] + (place - at) * (probabilities[at + 1] - probabilities[at]);
  }

  function lineRow({ name, ranges, points }) {
    const choose = (range) => {
      known.set(name, range);
      refresh();
    };
    const select = html("select", { "aria-label": name, onchange: () => choose(select.selectedIndex - 1) },
      option("", "unknown"), ...ranges.map((range, code) => option(code, range)));
    const dot = svg("circle", { class: "chosen", cy: 10, r: 6 });
    const figure = html("td", { class: "number" });
    refreshers.push(() => {
      const code = known.get(name) ?? -1;
      select.selectedIndex = code + 1;
      dot.setAttribute("cx", x(points[code] ?? 0));
      dot.setAttribute("visibility", code < 0 ? "hidden" : "visible");
      figure.textContent = (points[code] ?? 0).toFixed(1);
      return points[code] ?? 0;
    });
    return html("tr", {},
      html("th", { class: "name", scope: "row", title: name }, name),
      html("td", {}, select),
      html("td", {}, svg("svg", { viewBox: "0 0 320 20", "aria-hidden": true },
        svg("path", { class: "within", d: `M${x(0)} 0V20` }),
        svg("path", { class: "rule", d: `M${x(Math.min(...points))} 10H${x(Math.max(...points))}` }),
        ...points.map((value, code) =>
          svg("circle", { class: "value", cx: x(value), cy: 10, r: 3.5, onclick: () => choose(code) },
            svg("title", {}, ranges[code]))),
        dot)),
      figure);
  }

  function refresh() {
    const chart = charts[target.selectedIndex];
    const total = refreshers.reduce((sum, refreshLine) => sum + refreshLine(), 0);
    byId("verdict").textContent = `${total.toFixed(1)} points: the probability of ${chart.target} ` +
      `is ${percent(readOff(chart.ruler, total))} (prior ${percent(chart.prior)})`;
  }

  function build() {
    refreshers = [];
    const ticks = [-100, -50, 0, 50, 100].map((points) =>
      svg("text", { x: x(points), y: 12, "text-anchor": "middle" }, String(points)));
    body.replaceChildren(
      html("tr", {}, html("td"), html("td"),
        html("td", {}, svg("svg", { viewBox: "0 0 320 16", overflow: "visible", "aria-hidden": true }, ...ticks)),
        html("th", { class: "number" }, "points")),
      ...charts[target.selectedIndex].lines.map(lineRow));
    refresh();
  }

  if (!charts.length) {
    byId("nomogram-note").textContent = note;
    target.disabled = byId("forget").disabled = true;
    return;
  }
  byId("nomogram-note").textContent = `Naive Bayes on all the rows, with the class’s own best features by
    InfoGain, whatever is ticked. An unknown value adds nothing.
    ${calibrated ? "Near copies are left out, and the probability is calibrated on held-out rows." : ""} ${note}`;
  target.append(...charts.map((chart, number) => option(number, chart.target)));
  target.addEventListener("change", build);
  byId("forget").addEventListener("click", () => {
    known.clear();
    refresh();
  });
  build();
}
