// Adds up the points of the chosen values, and turns them into a probability as chart.py does.

import { least, most, sum } from "./arrays.js";
import { allClasses, className, IS_BINARY, largestClasses } from "./classes.js";
import { data } from "./data.js";
import { byId, fill, html, nameTag, option, say, svg } from "./dom.js";
import { FEATURE, percent, ROW, short } from "./format.js";
import { state, watch } from "./state.js";

const charts = new Map(data.nomograms.charts.map((chart) => [chart.target, chart]));
const along = (points) => `${50 + 0.45 * points}%`; // points go from -100 to 100

function probability({ prior, slopes }, total) {
  const logOdds = Math.log(prior / (1 - prior)) + total * slopes[total < 0 ? 0 : 1];
  return 1 / (1 + Math.exp(-logOdds));
}

function ruler() {
  const ticks = [-100, -50, 0, 50, 100].map((points) =>
    svg("text", { x: along(points), y: 11, "text-anchor": "middle" }, String(points)),
  );
  return html(
    "div",
    { class: "line ruler" },
    html("div", { class: "scale" }, svg("svg", { "aria-hidden": true }, ...ticks)),
    html("b", { class: "number" }, "points"),
  );
}

// Names the two ends of a line. The room beside them gives way if they are close.
function endLabels(ranges, points) {
  const [low, high] = [least(points), most(points)];
  const [before, after] = [low, -high].map((end) => {
    const room = html("i");
    room.style.flexBasis = `calc(${along(end)} - 2em)`;
    return room;
  });
  const names = [...new Set([low, high])].map((end) =>
    html("span", {}, ranges[points.indexOf(end)]),
  );
  return html("div", { class: "ends", "aria-hidden": true }, before, ...names, after);
}

export function nomogramPanel() {
  const target = byId("target");
  const known = new Map(); // each feature's chosen range, which holds for every class that has it
  let [chart, refreshers] = [null, []];

  function lineRow({ name, ranges, scores }) {
    const points = scores.map((score) => score * chart.scale);
    const choose = (code) => {
      known.set(name, ranges[code]);
      refresh();
    };
    const choices = html("select", {
      "aria-label": name,
      onchange: () => choose(choices.selectedIndex - 1),
    });
    fill(choices, [option("", "unknown"), ...ranges.map((range, code) => option(code, range))]);
    const dot = svg("circle", { class: "chosen", cy: 7, r: 6 });
    const figure = html("span", { class: "number" });
    refreshers.push(() => {
      const code = ranges.indexOf(known.get(name));
      choices.selectedIndex = code + 1;
      dot.setAttribute("cx", along(points[code] ?? 0));
      dot.setAttribute("visibility", code < 0 ? "hidden" : "visible");
      figure.textContent = (points[code] ?? 0).toFixed(1);
      return scores[code] ?? 0;
    });
    const values = points.map((value, code) =>
      svg(
        "circle",
        { class: "value", cx: along(value), cy: 7, r: 3.5, onclick: () => choose(code) },
        svg("title", {}, ranges[code]),
      ),
    );
    const line = fill(svg("svg", { "aria-hidden": true }), [
      svg("line", { class: "grid", x1: along(0), x2: along(0), y2: 15 }),
      svg("line", {
        class: "rule",
        x1: along(least(points)),
        x2: along(most(points)),
        y1: 7,
        y2: 7,
      }),
      ...values,
      dot,
    ]);
    return html(
      "div",
      { class: "line" },
      nameTag(name),
      choices,
      html("div", { class: "scale" }, endLabels(ranges, points), line),
      figure,
    );
  }

  function refresh() {
    const total = sum(refreshers.map((refreshLine) => refreshLine()));
    say(
      "probability",
      refreshers.length &&
        `${(total * chart.scale).toFixed(1)} points: the probability of ${className(chart.target)} is ` +
          `${percent(probability(chart, total))} (prior ${percent(chart.prior)})`,
    );
  }

  function build() {
    [chart, refreshers] = [charts.get(Number(target.value)), []];
    const rows = chart?.lines.map(lineRow) ?? [];
    fill(byId("lines"), [rows.length && ruler(), ...rows]);
    const calibrated = data.nomograms.isCalibrated ? `, calibrated on held-out ${ROW}s` : "";
    say(
      "nomogram-note",
      !chart && "The page holds no nomogram of this class; textfss nomogram --target makes one.",
      chart && !rows.length && `No ${FEATURE} tells this class from the rest.`,
      rows.length &&
        `The class’s own best ${FEATURE}s against the rest, whatever is ticked${calibrated}. An unknown value adds nothing.`,
    );
    refresh();
  }

  fill(
    target,
    allClasses.map((number) => option(number, short(className(number), 60))),
  );
  // Of two classes, the rarer is the one of interest.
  target.value = data.target ?? largestClasses[IS_BINARY ? 1 : 0];
  target.addEventListener("change", build);
  watch(["classes"], () => {
    target.value = state.classes[0] ?? target.value;
    build();
  });
  byId("forget").addEventListener("click", () => {
    known.clear();
    refresh();
  });
}
