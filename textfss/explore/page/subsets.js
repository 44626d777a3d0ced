// Plots the accuracy of many subsets against their size or a criterion. It judges them when idle.

import { least, most } from "./arrays.js";
import { inAnyLight } from "./classes.js";
import { data } from "./data.js";
import { byId, fill, html, option, say, svg } from "./dom.js";
import { nameOf } from "./features.js";
import { brief, counted, FEATURE, listed, percent, whole } from "./format.js";
import { judgeOf, keyOf } from "./judge.js";
import { offersFor } from "./offers.js";
import { frame, onResize } from "./plot.js";
import { pointable } from "./pointing.js";
import { select, state, watch } from "./state.js";
import { canTest } from "./verdict.js";

const SIZE = "size";
const CRITERIA = ["friedman-rafsky", "mst", "mst-weighted"];
const [SLICE, REDRAW] = [20, 400]; // milliseconds of work at a time, and between two drawings
const SIZE_TICKS = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000];
// A method is no class, so it keeps its colour when the classes are shades.
const methodColour = (method) => inAnyLight(data.methodColours[method % data.methodColours.length]);

function sizeAxis(points) {
  const high = most(points.map(({ selection }) => selection.length));
  const ticks = SIZE_TICKS.filter((size) => size <= high).map((size) => [
    Math.log(size),
    whole(size),
  ]);
  return { title: `${FEATURE}s`, low: 0, high: Math.log(high), ticks };
}

export function subsetsPanel() {
  const [plot, across] = ["agreement", "measure"].map(byId);
  let [subsets, timer] = [[], null];
  const tried = new Map();

  const describe = ({ title, selection, accuracy, merits, fair }) => [
    `${percent(accuracy)} with ${counted(selection.length, FEATURE)}`,
    title,
    fair && `${percent(fair)} if picked anew in each fold`,
    across.value !== SIZE && `${across.value} ${brief(merits[across.value])}`,
    listed(selection.map(nameOf), 12),
  ];
  const setSpots = pointable(plot, describe, ({ selection, method, title }) =>
    select([...selection], method === undefined ? null : title),
  );

  const isJudged = ({ accuracy, merits }) =>
    accuracy !== undefined && (across.value === SIZE || merits);

  function judged(subset) {
    const judge = judgeOf(state.classes);
    subset.accuracy ??= judge.figures(subset.selection).accuracy;
    if (across.value !== SIZE) subset.merits ??= judge.merits(subset.selection);
    return subset;
  }

  function draw() {
    const judge = judgeOf(state.classes);
    const own = state.selection.length ? judged(tried.get(keyOf(state.selection))) : null;
    const points = subsets.filter(isJudged);
    const waiting = subsets.length - points.length;
    plot.setAttribute("aria-busy", waiting > 0);
    say(
      "agreement-note",
      "The ring is your selection. Click a point to take it, or use the arrow keys and Enter.",
      waiting && `${whole(waiting)} more to come.`,
    );
    if (!points.length || !canTest(judge.task)) return plot.replaceChildren();
    const isSize = across.value === SIZE;
    const placeOf = ({ selection, merits }) =>
      isSize ? Math.log(selection.length) : merits[across.value];
    const majority = judge.figures([]).accuracy;
    const [places, accuracies] = [
      points.map(placeOf),
      [majority, ...points.map(({ accuracy }) => accuracy)],
    ];
    const { x, y, left, width } = frame(
      plot,
      isSize ? sizeAxis(subsets) : { title: across.value, low: least(places), high: most(places) },
      {
        title: "accuracy",
        low: least(accuracies),
        high: most(accuracies),
        spell: (share) => `${brief(100 * share, 5)}%`,
      },
      14,
    );
    const spots = points.map((point) => ({
      ...point,
      key: subsets.indexOf(point),
      x: x(placeOf(point)),
      y: y(point.accuracy),
      radius: isSize ? 3 : 2 + Math.log2(point.selection.length),
    }));
    const line = (method) => {
      const corners = spots
        .filter((spot) => spot.method === method)
        .map((spot) => `${spot.x} ${spot.y}`);
      return (
        corners.length > 1 &&
        svg("path", { class: "curve", stroke: methodColour(method), d: `M${corners.join("L")}` })
      );
    };
    const dot = ({ x: cx, y: cy, radius: r, method, title }) =>
      svg("circle", {
        cx,
        cy,
        r,
        ...(method === undefined
          ? { class: title ? "tried own" : "tried" }
          : { class: "offer", fill: methodColour(method) }),
      });
    const current = own && spots[points.indexOf(own)];
    plot.append(
      fill(svg("g"), [
        svg("path", { class: "dashed", d: `M${left} ${y(majority)}H${width}` }),
        svg(
          "text",
          { x: width - 2, y: y(majority) - 5, "text-anchor": "end", class: "word" },
          "majority",
        ),
        ...spots.filter(({ method }) => method === undefined).map(dot),
        ...(isSize
          ? [...new Set(spots.map(({ method }) => method))]
              .filter((method) => method >= 0)
              .map(line)
          : []),
        ...spots.filter(({ method }) => method !== undefined).map(dot),
        current &&
          svg("circle", { cx: current.x, cy: current.y, r: current.radius + 4, class: "chosen" }),
      ]),
    );
    setSpots(spots, current);
  }

  function work(drawnAt = performance.now()) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const start = performance.now();
      const waiting = subsets.filter((subset) => !isJudged(subset));
      while (waiting.length && performance.now() - start < SLICE) judged(waiting.shift());
      const isDue = !waiting.length || start - drawnAt > REDRAW;
      if (isDue) draw();
      if (waiting.length) work(isDue ? start : drawnAt);
    });
  }

  function restart() {
    const offers = offersFor(state.classes);
    subsets = [...offers, ...data.otherSubsets.map((selection) => ({ selection }))];
    tried.clear();
    const names = [...data.methods.map(({ name }) => name), "this list"];
    const key = (paint, name) =>
      html(
        "span",
        {},
        svg("svg", { class: "key", viewBox: "-5 -5 10 10" }, svg("circle", { r: 3.5, ...paint })),
        name,
      );
    fill(byId("methods"), [
      ...[...new Set(offers.map(({ method }) => method))].map((method) =>
        key({ fill: methodColour(method) }, names[method]),
      ),
      key({ class: "tried own" }, "yours"),
      data.otherSubsets.length && key({ class: "tried" }, "others"),
    ]);
    work();
  }

  fill(
    across,
    [SIZE, ...CRITERIA].map((name) => option(name, name)),
  );
  watch(["classes"], restart);
  watch(["selection", "classes"], () => {
    const { selection } = state;
    if (selection.length && !tried.has(keyOf(selection))) {
      tried.set(keyOf(selection), { selection, title: "one that you tried" });
      subsets.push(tried.get(keyOf(selection)));
    }
    draw();
  });
  across.addEventListener("change", () => {
    draw();
    work();
  });
  onResize(plot, draw);
}
