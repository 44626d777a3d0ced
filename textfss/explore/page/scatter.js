// Plots the drawn rows on the selection's axes, with their spanning tree.

import { falling, tally, upTo } from "./arrays.js";
import { axisChoices } from "./axes.js";
import { className } from "./classes.js";
import { data } from "./data.js";
import { byId, fill, html, option, say, svg } from "./dom.js";
import { nameOf, valueText } from "./features.js";
import { counted, FEATURE, listed, ROW, short, whole } from "./format.js";
import { judgeOf } from "./judge.js";
import { classKey, hasLook } from "./looks.js";
import { LARGEST_RADIUS, pileMark, pilesOf, radiusFor, spreadPlaces } from "./piles.js";
import { frame, onResize } from "./plot.js";
import { pointable } from "./pointing.js";
import { change, state, watch } from "./state.js";
import { shareByChance } from "./tree.js";

const classAt = ({ task, y }, row) => task.classes[y[row]];

const holdsNone = ({ holdersOf }, row) => !state.selection.some((term) => holdersOf(term).has(row));

function sharedTerms(judge, rows) {
  if (rows.every((row) => holdsNone(judge, row))) return ["none of the ticked terms"];
  const isShared = (term) => rows.every((row) => judge.holdersOf(term).has(row));
  return [listed(state.selection.filter(isShared).map(nameOf), 12)];
}

function sharedValues({ valuesOf }, rows) {
  const valueIn = (column) => valuesOf(column)[rows[0]];
  const facts = state.selection
    .filter((column) => rows.every((row) => Object.is(valuesOf(column)[row], valueIn(column))))
    .map((column) => `${nameOf(column)}: ${valueText(column, valueIn(column))}`);
  return facts.length > 8 ? [listed(facts, 12)] : facts;
}

function describePile({ rows }) {
  const judge = judgeOf(state.classes);
  const classes = falling(tally(rows.map((row) => classAt(judge, row))), ([, count]) => count);
  return [
    rows.length > 1
      ? counted(rows.length, ROW)
      : `${ROW} ${data.rows.ids[judge.task.drawn[rows[0]]]}`,
    listed(
      classes.map(([number, count]) =>
        rows.length > 1 ? `${className(number)} ${whole(count)}` : className(number),
      ),
      6,
    ),
    ...(data.isText ? sharedTerms : sharedValues)(judge, rows),
  ];
}

function caption(judge, edges, hasPies) {
  const { task, y } = judge;
  const within = edges.filter(({ from, to }) => y[from] === y[to]).length;
  const empty = data.isText && upTo(y.length).filter((row) => holdsNone(judge, row)).length;
  const distinct = task.rows.filter((row) => data.rows.isDistinct[row]).length;
  const isAll = y.length === distinct && data.rows.ids.length === data.rowCount;
  return [
    `${isAll ? "All" : "A sample of"} ${counted(y.length, distinct < task.rows.length ? `distinct ${ROW}` : ROW)}.`,
    empty && `${whole(empty)} hold none of these terms.`,
    hasPies && `A pie is the ${ROW}s on one spot.`,
    `In their tree on the ${counted(state.selection.length, FEATURE)}, ${whole(within)} of ${counted(edges.length, "edge")}`,
    `stay within a class, where chance gives ${whole(Math.round(shareByChance(y) * edges.length))}.`,
    "The rest are the stronger lines.",
  ];
}

function edgePaths(edges, y, spotOf) {
  const paths = { within: new Set(), between: new Set() };
  for (const { from, to } of edges) {
    if (spotOf(from) !== spotOf(to))
      paths[y[from] === y[to] ? "within" : "between"].add(`M${spotOf(from)}L${spotOf(to)}`);
  }
  return Object.entries(paths).map(([kind, lines]) =>
    svg("path", { class: kind, d: [...lines].join("") }),
  );
}

export function scatterPanel() {
  const [plot, showTree] = ["scatter", "show-tree"].map(byId);
  const SIDES = ["across", "up"];
  const setSpots = pointable(plot, describePile);
  let singled = null;

  // An axis that the user chose stays for as long as the selection has it.
  function chosenAxes(judge) {
    const choices = axisChoices(state.selection, judge);
    const kept = SIDES.map((side) => choices.find(({ id }) => id === state[side]));
    const spare = choices.filter((choice) => !kept.includes(choice));
    return SIDES.map((side, at) => {
      const choice = kept[at] ?? spare.shift() ?? choices[0];
      fill(
        byId(side),
        choices.map(({ id, title }) => option(id, short(title, 40))),
      ).value = choice.id;
      return choice.axis();
    });
  }

  function draw() {
    const judge = judgeOf(state.classes);
    const plain = chosenAxes(judge);
    if (!state.selection.length || !judge.y.length) {
      plot.replaceChildren();
      say(
        "scatter-note",
        judge.y.length ? `Tick a ${FEATURE}, or take a subset.` : `No ${ROW} to draw.`,
      );
      return setSpots([]);
    }
    const axes = plain.map((axis, at) => ({ ...axis, places: spreadPlaces(axis, plain[1 - at]) }));
    const piles = pilesOf(axes);
    const edges = judge.tree(state.selection);
    say("scatter-note", ...caption(judge, edges, piles[0].rows.length > 1));
    const hasLevels = axes.every((axis) => axis.hasLevels);
    const place = frame(
      plot,
      ...axes,
      hasLevels ? 6 : radiusFor(piles, LARGEST_RADIUS)(piles[0]) + 5,
    );
    const cell = Math.min(place.x(1) - place.x(0), place.y(0) - place.y(1));
    const radiusOf = radiusFor(piles, hasLevels ? 0.48 * cell : LARGEST_RADIUS);
    const spots = piles.map((pile) => ({
      ...pile,
      x: place.x(pile.across),
      y: place.y(pile.up),
      radius: radiusOf(pile),
    }));
    const spotOf = (row) =>
      `${place.x(axes[0].places[row]).toFixed(1)} ${place.y(axes[1].places[row]).toFixed(1)}`;
    const marks = spots.map((spot) => {
      const classes = spot.rows.map((row) => classAt(judge, row));
      const mark = pileMark(spot, classes);
      mark.classList.add("row");
      mark.classList.toggle("dimmed", singled !== null && !classes.includes(singled));
      return mark;
    });
    plot.append(
      ...(showTree.checked ? edgePaths(edges, judge.y, spotOf) : []),
      fill(svg("g"), marks),
    );
    setSpots(spots);
  }

  function showLegend() {
    const { classes } = judgeOf(state.classes).task;
    const named = classes.filter((number) => hasLook(number) || classes.length === 2);
    const keys = named.map((number) => {
      const onclick = () => {
        singled = singled === number ? null : number;
        for (const [at, key] of keys.entries())
          key.setAttribute("aria-pressed", named[at] === singled);
        draw();
      };
      return html(
        "button",
        { type: "button", "aria-pressed": false, onclick },
        classKey(number),
        short(className(number), 30),
      );
    });
    const grey = classes.length - named.length;
    fill(byId("legend"), [...keys, grey && `${counted(grey, "smaller class")} in grey`]);
    singled = null;
  }

  for (const side of SIDES)
    byId(side).addEventListener("change", () => change({ [side]: byId(side).value }));
  showTree.addEventListener("change", draw);
  watch(["classes"], showLegend);
  watch(["selection", "classes", ...SIDES], draw);
  onResize(plot, draw);
}
