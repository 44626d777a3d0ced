// Says what the list's columns hold: the methods' ranks, or figures for the chosen classes.

import { className } from "./classes.js";
import { contrastOf, shareHolding } from "./contrast.js";
import { data } from "./data.js";
import { html, nameTag } from "./dom.js";
import { methods, nameOf } from "./features.js";
import { brief, FEATURE, percent, whole } from "./format.js";
import { classKey } from "./looks.js";

// A column has a `title`, a `key` to sort by, which may be undefined, and a cell's `content`. A
// `heading` stands for a title that would be too wide.
function kindColumn(favoured) {
  if (!data.isText) {
    const key = (feature) => data.features.types[feature];
    return { title: "type", kind: "type", key, content: (feature) => [key(feature)] };
  }
  const content = (term) => [nameTag(className(favoured[term]), classKey(favoured[term]))];
  return { title: "class", kind: "names", key: (term) => favoured[term], content };
}

const rankColumn = ({ name, ranks, scores }) => ({
  title: name,
  kind: "number",
  key: (feature) => ranks[feature],
  content: (feature) =>
    ranks[feature]
      ? [whole(ranks[feature]), html("small", {}, brief(scores[feature]))]
      : ["–", html("small")],
});

function contrastColumns({ sides, tables, gains }) {
  const largestFirst = (title, figure, spell) => ({
    title,
    kind: "number",
    key: (feature) => -figure(feature),
    content: (feature) => [spell(figure(feature))],
  });
  const shares = sides.map((number, side) => ({
    ...largestFirst(`in ${className(number)}`, (term) => shareHolding(tables[term][side]), percent),
    heading: ["in ", classKey(number)],
  }));
  return [
    largestFirst(
      "infogain",
      (feature) => gains[feature],
      (gain) => gain.toFixed(4),
    ),
    ...(data.isText ? shares : []),
  ];
}

// The list opens in the order of the first column of figures.
export function columnsFor(chosen) {
  const contrast = chosen.length ? contrastOf(chosen) : null;
  return [
    {
      title: FEATURE,
      kind: "names",
      key: nameOf,
      content: (feature) => [nameTag(nameOf(feature))],
    },
    kindColumn(contrast?.favoured ?? data.features.favoured),
    ...(contrast ? contrastColumns(contrast) : methods.map(rankColumn)),
  ];
}
