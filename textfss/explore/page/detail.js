// Shows the current feature: a term's classes and passages, or a column's ranges.

import { falling, most, sum, upTo } from "./arrays.js";
import { className, largestClasses, REST, sidesOf } from "./classes.js";
import { shareHolding, tableOf } from "./contrast.js";
import { data } from "./data.js";
import { byId, fill, html, nameTag, say } from "./dom.js";
import { classesHolding, couldBeChance, countsOf, EVERYONE, methods, nameOf } from "./features.js";
import { brief, counted, listed, percent, ROW, whole } from "./format.js";
import { classKey, colourOf } from "./looks.js";
import { quotations } from "./passages.js";
import { spellingsOf } from "./search.js";
import { state, toggle, watch } from "./state.js";

const [FIRST_BARS, MOST_BARS] = [3, 40];
const TINY = 20; // documents

function barLine(name, parts, figure) {
  const bars = parts.map(({ number, share, title = "" }) => {
    const bar = html("span", { title });
    Object.assign(bar.style, { width: `${100 * share}%`, background: colourOf(number) });
    return bar;
  });
  return html(
    "div",
    { class: "bars" },
    nameTag(name),
    html("span", { class: "bar" }, ...bars),
    html("span", { class: "number" }, figure),
  );
}

function showTerm(term) {
  const wanted = state.classes.length ? state.classes : state.hitsIn;
  const shareIn = (number) => shareHolding(countsOf(term, number));
  const { favoured } = data.features;
  // In a tiny class any term may have a large share.
  const weight = (number) => countsOf(term, number)[1] / (data.sizes[number] + TINY);
  const holding = falling(classesHolding(term), (number) =>
    number === favoured[term] ? 1 : weight(number),
  );
  const classes = [...new Set([...wanted, ...holding])].slice(0, MOST_BARS);
  const widest = most(classes.map(shareIn)) || 1;
  const bars = classes.map((number) =>
    barLine(
      className(number),
      [{ number, share: shareIn(number) / widest }],
      `${whole(countsOf(term, number)[1])} of ${whole(data.sizes[number])}`,
    ),
  );
  byId("counts").style.setProperty(
    "--figure",
    `${most(bars.map((bar) => bar.lastChild.textContent.length))}ch`,
  );
  const more = bars.slice(FIRST_BARS);
  const others = new Set([...wanted, ...holding]).size - FIRST_BARS;
  fill(byId("counts"), [
    ...bars.slice(0, FIRST_BARS),
    more.length &&
      html("details", {}, html("summary", {}, `${counted(others, "more class")}`), ...more),
  ]);
  fill(byId("passages"), quotations(term, holding, wanted));
  const [stem, spellings] = [data.features.names[term], listed(spellingsOf(term), 6)];
  say(
    "detail-note",
    `In ${counted(countsOf(term, EVERYONE)[1], ROW)}.`,
    stem !== spellings && `Its stem is ${stem}, as in ${spellings}.`,
  );
}

function showColumn(column) {
  const sides = sidesOf(state.classes);
  const classes = sides ?? largestClasses.slice(0, MOST_BARS).sort((a, b) => a - b);
  const table = sides ? tableOf(column, sides) : classes.map((number) => countsOf(column, number));
  const names = data.features.ranges[column];
  const totals = sides
    ? names.map((_, at) => sum(table.map((counts) => counts[at])))
    : countsOf(column, EVERYONE);
  const used = upTo(names.length).filter((range) => totals[range]);
  const ranges = falling(used, (range) => totals[range])
    .slice(0, MOST_BARS)
    .sort((a, b) => a - b);
  const bars = ranges.map((range) => {
    const parts = classes.map((number, at) => {
      const share = table[at][range] / totals[range];
      return {
        number,
        share,
        title: `${className(number)}: ${whole(table[at][range])}, ${percent(share)}`,
      };
    });
    const rest = { number: REST, share: Math.max(1 - sum(parts.map(({ share }) => share)), 0) };
    return barLine(
      names[range],
      [...parts, rest].filter(({ share }) => share > 1e-9),
      whole(totals[range]),
    );
  });
  const keys = classes.map((number) => html("span", {}, classKey(number), className(number)));
  fill(byId("counts"), [
    ...bars,
    classes.length <= data.colours.length && html("div", { class: "legend" }, ...keys),
  ]);
  say(
    "detail-note",
    `It is ${data.features.types[column].replace(/^(date|time)/, "a $1")}.`,
    used.length > 1
      ? `The classes’ shares of the ${ROW}s in each range:`
      : "No range of it tells more than another.",
    classes.length < largestClasses.length &&
      !sides &&
      `(all but the ${MOST_BARS} largest classes are grey)`,
    used.length > ranges.length && `(the largest ${ranges.length} of ${whole(used.length)})`,
  );
}

function showRanks(feature) {
  const ranks = methods
    .filter((method) => method.ranks[feature])
    .map(
      ({ name, ranks, scores }) => `${name} ${whole(ranks[feature])} (${brief(scores[feature])})`,
    );
  const scope =
    state.classes.length && data.classes.length > 2 ? " before any class was chosen" : "";
  const q = data.features.q[feature];
  const verdict = couldBeChance(feature) ? "so it could be chance" : "so it is no mere chance";
  say(
    "ranks",
    ranks.length && `Ranks and scores${scope}: ${ranks.join(", ")}.`,
    q !== null && `Its q${scope} is ${q < 0.001 ? "under 0.001" : brief(q)}, ${verdict}.`,
  );
}

export function detailPanel() {
  watch(["current", "classes", "hitsIn"], () => {
    say("detail-title", nameOf(state.current));
    (data.isText ? showTerm : showColumn)(state.current);
    showRanks(state.current);
    byId("detail-body").scrollTop = 0;
  });
  watch(["current", "selection"], () => {
    byId("tick").checked = state.selection.includes(state.current);
  });
  byId("tick").addEventListener("change", () => toggle(state.current));
}
