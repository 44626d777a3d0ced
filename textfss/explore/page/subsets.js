// Plots the accuracy of many subsets against their size or a criterion.

import { least, most, upTo } from "./arrays.js";
import { data } from "./data.js";
import { byId, fill, html, option, say, svg } from "./dom.js";
import { nameOf } from "./features.js";
import { brief, counted, FEATURE, listed, percent, whole } from "./format.js";
import { judgeOf } from "./judge.js";
import { inAnyLight } from "./looks.js";
import { frame, onResize } from "./plot.js";
import { pointable } from "./pointing.js";
import { select, state, watch } from "./state.js";
import { Trials } from "./trials.js";

const SIZE = "size";
const CRITERIA = ["friedman-rafsky", "mst", "mst-weighted"];
const SIZE_TICKS = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000];
const LOPSIDED = 0.75; // With a larger majority, the plot goes by balanced accuracy.
const DODGE = 8; // pixels over which the methods are spread, lest equal curves hide each other
const METHOD_NAMES = [...data.methods.map(({ name }) => name), "this list"];

// A method is no class, so it keeps its colour when the classes are shades.
const methodColour = (method) => inAnyLight(data.methodColours[method % data.methodColours.length]);
const isOffer = ({ method }) => method !== undefined;

function paintOf(trial) {
  if (isOffer(trial)) return { class: "offer", fill: methodColour(trial.method) };
  return { class: trial.isOwn ? "tried own" : "tried" };
}

function measureAxis(measure, trials) {
  if (measure !== SIZE) {
    const placeOf = ({ merits }) => merits[measure];
    const places = trials.ready.map(placeOf);
    return { title: measure, placeOf, low: least(places), high: most(places) };
  }
  const placeOf = ({ selection }) => Math.log(selection.length);
  const high = most(trials.all.map(placeOf));
  const ticks = SIZE_TICKS.map((size) => [Math.log(size), whole(size)]);
  return { title: `${FEATURE}s`, placeOf, low: 0, high, ticks: ticks.filter(([at]) => at <= high) };
}

function accuracyAxis(trials) {
  const guessed = judgeOf(state.classes).figures([]);
  const metric = guessed.accuracy > LOPSIDED ? "balanced" : "accuracy";
  const placeOf = ({ figures }) => figures[metric];
  const places = [guessed[metric], ...trials.ready.map(placeOf)];
  return {
    title: metric === "accuracy" ? metric : "balanced accuracy",
    placeOf,
    majority: guessed[metric],
    low: least(places),
    high: most(places),
    spell: (share) => `${brief(100 * share, 5)}%`,
  };
}

function curves(spots) {
  return upTo(METHOD_NAMES.length).map((method) => {
    const corners = spots.filter(({ key }) => key.method === method).map(({ x, y }) => `${x} ${y}`);
    const d = `M${corners.join("L")}`;
    return corners.length > 1 && svg("path", { class: "curve", stroke: methodColour(method), d });
  });
}

// Draws the judged trials, and returns their spots.
function drawTrials(plot, trials, measure) {
  const [across, up] = [measureAxis(measure, trials), accuracyAxis(trials)];
  const { x, y, left, width } = frame(plot, across, up, 14);
  const isSize = measure === SIZE;
  const shift = (trial) =>
    isSize && isOffer(trial) ? DODGE * (trial.method / data.methods.length - 0.5) : 0;
  const spots = trials.ready.map((trial) => ({
    key: trial,
    x: x(across.placeOf(trial)) + shift(trial),
    y: y(up.placeOf(trial)),
    radius: isSize ? 3 : 2 + Math.log2(trial.selection.length),
  }));
  const dot = (spot) =>
    svg("circle", { cx: spot.x, cy: spot.y, r: spot.radius, ...paintOf(spot.key) });
  const level = y(up.majority);
  const marks = [
    svg("path", { class: "dashed", d: `M${left} ${level}H${width}` }),
    svg("text", { x: width - 2, y: level - 5, "text-anchor": "end", class: "word" }, "majority"),
    ...spots.filter(({ key }) => !isOffer(key)).map(dot),
    ...(isSize ? curves(spots) : []),
    ...spots.filter(({ key }) => isOffer(key)).map(dot),
  ];
  plot.append(fill(svg("g"), marks));
  return spots;
}

function showKinds(trials) {
  const entry = (trial, name) => {
    const dot = svg("circle", { r: 3.5, ...paintOf(trial) });
    return html("span", {}, svg("svg", { class: "key", viewBox: "-5 -5 10 10" }, dot), name);
  };
  const offered = new Set(trials.all.filter(isOffer).map(({ method }) => method));
  fill(byId("methods"), [
    ...[...offered].map((method) => entry({ method }, METHOD_NAMES[method])),
    entry({ isOwn: true }, "yours"),
    data.otherSubsets.length && entry({}, "others"),
  ]);
}

export function subsetsPanel() {
  const [plot, measure] = ["subsets", "measure"].map(byId);
  let trials = null;

  const describe = ({ key: { title, selection, figures, merits, fair } }) => [
    `${percent(figures.accuracy)} with ${counted(selection.length, FEATURE)}`,
    title,
    `balanced ${percent(figures.balanced)}`,
    fair && `${percent(fair)} if picked anew in each fold`,
    measure.value !== SIZE && `${measure.value} ${brief(merits[measure.value])}`,
    listed(selection.map(nameOf), 12),
  ];
  const setSpots = pointable(plot, describe, ({ key }) => select([...key.selection], key.title));

  function draw() {
    const own = state.selection.length && trials.own(state.selection);
    const waiting = trials.all.length - trials.ready.length;
    plot.setAttribute("aria-busy", waiting > 0);
    say(
      "subsets-note",
      "The ring is your selection. Click a point to take it, or use the arrow keys and Enter.",
      waiting && `${whole(waiting)} more to come.`,
    );
    plot.replaceChildren();
    const canDraw = trials.ready.length && judgeOf(state.classes).canTest;
    const spots = canDraw ? drawTrials(plot, trials, measure.value) : [];
    const current = spots.find(({ key }) => key === own);
    if (current)
      plot.append(
        svg("circle", { cx: current.x, cy: current.y, r: current.radius + 5, class: "chosen" }),
      );
    setSpots(spots, current);
  }

  function start() {
    trials.needsMerits = measure.value !== SIZE;
    trials.start(draw);
  }

  fill(
    measure,
    [SIZE, ...CRITERIA].map((name) => option(name, name)),
  );
  watch(["classes"], () => {
    trials?.stop();
    trials = new Trials(state.classes);
    showKinds(trials);
    start();
  });
  watch(["selection", "classes"], draw);
  measure.addEventListener("change", () => {
    start();
    draw();
  });
  onResize(plot, draw);
}
