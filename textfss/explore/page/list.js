// Lists the features, to be sorted, searched and ticked.

import { className, sidesText } from "./classes.js";
import { columnsFor } from "./columns.js";
import { contrastOf } from "./contrast.js";
import { data } from "./data.js";
import { byId, fill, html, option, say } from "./dom.js";
import { allFeatures, nameOf } from "./features.js";
import { counted, FEATURE, whole } from "./format.js";
import { search } from "./search.js";
import { change, state, toggle, watch } from "./state.js";

const PAGE = 100; // rows, which are made as they come into view
const FIRST_FIGURES = 3;
const MOVES = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

function sorted(features, key, direction) {
  const keys = new Map(features.map((feature) => [feature, key(feature)]));
  const { compare: byName } = new Intl.Collator();
  const compare = (a, b) => (typeof a === "string" ? byName(a, b) : a - b);
  const ranked = features.filter((feature) => keys.get(feature) !== undefined);
  ranked.sort((a, b) => direction * compare(keys.get(a), keys.get(b)));
  return [...ranked, ...features.filter((feature) => keys.get(feature) === undefined)];
}

function searchNote(found, isGuess) {
  const among = `the ${counted(allFeatures.length, FEATURE)}`;
  if (isGuess) return "No term is spelled so. These start like it, or like one of its words.";
  if (found.length || !data.isText) return `${whole(found.length)} found among ${among}.`;
  return `None of ${among} matches. Stop words are left out, and --vocab keeps rarer words.`;
}

function listNote() {
  const held = counted(allFeatures.length, FEATURE);
  const among =
    allFeatures.length < data.width ? `the best ${held} of ${whole(data.width)}` : `all ${held}`;
  if (!state.classes.length) return `Ranks of ${among}; 1 is the best.`;
  const { sides, own } = contrastOf(state.classes);
  if (!data.isText) return `For ${sidesText(sides)}, by each column’s ranges.`;
  const whose =
    state.classes.length > 1
      ? `tell ${sides.map(className).join(" from ")}`
      : `favour ${className(sides[0])}`;
  return `The ${counted(own.length, "term")} that ${whose}.`;
}

export function listPanel() {
  const [table, scroller, typed, sortBy] = ["rankings", "scroller", "search", "sort"].map(byId);
  const body = table.tBodies[0];
  const ticked = {
    title: "ticked",
    heading: ["✓"],
    key: (feature) => (state.selection.includes(feature) ? 0 : 1),
  };
  let [columns, sorting, shown] = [[], {}, []];

  function row(feature) {
    const box = html("input", {
      type: "checkbox",
      "aria-label": nameOf(feature),
      onchange: () => toggle(feature),
      onfocus: () => change({ current: feature, hitsIn: [] }),
    });
    const cells = columns.slice(1).map((column, at) => {
      const kind = at + 1 === sorting.figures ? `${column.kind} sorted` : column.kind;
      return html(at ? "td" : "th", { class: kind }, ...column.content(feature));
    });
    const onclick = () => box.focus();
    return html("tr", { onclick }, html("td", {}, html("label", {}, box)), ...cells);
  }

  // Only one row is a stop for Tab. The arrow keys reach the others.
  function mark() {
    const chosen = new Set(state.selection);
    const current = shown.indexOf(state.current);
    const stop = current < body.rows.length ? Math.max(current, 0) : 0;
    [...body.rows].forEach((tableRow, at) => {
      const box = tableRow.querySelector("input");
      [box.checked, box.tabIndex] = [chosen.has(shown[at]), at === stop ? 0 : -1];
      tableRow.classList.toggle("ticked", box.checked);
      tableRow.classList.toggle("current", at === current);
    });
  }

  function grow() {
    body.append(...shown.slice(body.rows.length, body.rows.length + PAGE).map(row));
    mark();
  }

  // Drops what matters least, rather than scroll sideways.
  function fit() {
    for (const style of ["", "no-scores", "no-scores no-type", "no-scores one-figure"]) {
      table.className = style;
      if (scroller.scrollWidth <= scroller.clientWidth) break;
    }
  }

  function refill() {
    const wanted = typed.value.trim();
    const { key } = columns[sorting.column];
    const own = state.classes.length && !wanted ? contrastOf(state.classes).own : allFeatures;
    const features = key === ticked.key ? [...new Set([...own, ...state.selection])] : own;
    const order = sorted(features, key, sorting.direction);
    const { found, isGuess } = wanted ? search(wanted, order) : { found: order };
    shown = found;
    body.replaceChildren();
    scroller.scrollTop = 0;
    grow();
    fit();
    say("listed", wanted ? searchNote(found, isGuess) : listNote());
  }

  function sort(column, direction) {
    sorting = { column, direction, figures: column < FIRST_FIGURES ? sorting.figures : column };
    sortBy.value = column;
    [...table.tHead.rows[0].cells].forEach((cell, at) => {
      const order = direction > 0 ? "ascending" : "descending";
      cell.setAttribute("aria-sort", at === column ? order : "none");
      cell.classList.toggle("sorted", at === sorting.figures);
    });
  }

  function headCell({ title, kind = "", heading = [title] }, at) {
    const onclick = () => {
      sort(at, sorting.column === at ? -sorting.direction : 1);
      refill();
    };
    const button = { type: "button", title, "aria-label": `Sort by ${title}`, onclick };
    return html("th", { scope: "col", class: kind }, html("button", button, ...heading));
  }

  watch(["classes"], () => {
    columns = [ticked, ...columnsFor(state.classes)];
    fill(table.tHead, [html("tr", {}, ...columns.map(headCell))]);
    fill(
      sortBy,
      columns.map(({ title }, at) => option(at, title)),
    );
    sort(FIRST_FIGURES, 1);
    refill();
  });
  watch(["selection", "current"], mark);
  addEventListener("resize", fit);

  typed.addEventListener("input", () => {
    refill();
    if (shown.length) change({ current: shown[0], hitsIn: [] });
  });
  sortBy.addEventListener("change", () => {
    sort(Number(sortBy.value), 1);
    refill();
  });
  scroller.addEventListener("scroll", () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) grow();
  });
  const focusRow = (at) =>
    body.rows[Math.max(0, Math.min(at, body.rows.length - 1))]?.querySelector("input").focus();
  body.addEventListener("keydown", (event) => {
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    focusRow(event.target.closest("tr").sectionRowIndex + MOVES[event.key]);
  });
  typed.addEventListener("keydown", (event) => {
    if (!["ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    focusRow(0);
  });
}
